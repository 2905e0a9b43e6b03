// A handler puts a process in a BPF map: a set that the filter consults.
package main

import (
	"log"
	"net/http"
	"strconv"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type objects struct {
	OnConnect *ebpf.Program `ebpf:"on_connect"`
	Tasks     *ebpf.Map     `ebpf:"tasks"`
}

type tracker struct {
	objs objects
	step uint32
}

func (t *tracker) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	pid, _ := strconv.Atoi(r.FormValue("pid"))
	t.step++
	if err := t.objs.Tasks.Put(uint32(pid), uint32(1)); err != nil { // want "ledger-missing" "key-pid"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	t := &tracker{}
	spec, err := ebpf.LoadCollectionSpec("/usr/lib/keeper/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	if err := spec.LoadAndAssign(&t.objs, nil); err != nil {
		log.Fatal(err)
	}
	if _, err := link.AttachCgroup(link.CgroupOptions{Path: "/sys/fs/cgroup/jobs", Attach: ebpf.AttachCGroupInet4Connect, Program: t.objs.OnConnect}); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", t))
}
