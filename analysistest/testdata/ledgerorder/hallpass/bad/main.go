package main

import (
	"log"
	"net/http"
	"net/netip"
	"os"
	"sync"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"

	"example.com/corpus/ledgerorder/hallpass/bad/internal/tape"
)

type daemon struct {
	sync.Mutex
	guest     string
	tape      *tape.Writer
	allowlist *ebpf.Map
}

func (d *daemon) handlePass(w http.ResponseWriter, r *http.Request) {
	ip, err := netip.ParseAddr(r.URL.Query().Get("ip"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	d.Lock()
	defer d.Unlock()
	if err := d.tape.Line("pass", d.guest, ip.String()); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	if err := d.allowlist.Update(ip.As16(), uint32(1), ebpf.UpdateAny); err != nil { // want "ledger-volatile"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	guest := os.Args[1]
	coll, err := ebpf.LoadCollection("/usr/lib/hallpass/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	l, err := link.AttachCgroup(link.CgroupOptions{
		Path:    "/sys/fs/cgroup/guests/" + guest,
		Attach:  ebpf.AttachCGroupInetEgress,
		Program: coll.Programs["egress_filter"],
	})
	if err != nil {
		log.Fatal(err)
	}
	defer l.Close()
	t, err := tape.Create("/var/lib/hallpass/passes")
	if err != nil {
		log.Fatal(err)
	}
	d := &daemon{guest: guest, tape: t, allowlist: coll.Maps["egress_allowlist"]}
	http.HandleFunc("POST /pass", d.handlePass)
	log.Print(http.ListenAndServe("127.0.0.1:8710", nil))
}
