// A handler switches a program that judges outgoing packets.
package main

import (
	"log"
	"net/http"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type objects struct {
	Program *ebpf.Program `ebpf:"program"`
	Modes   *ebpf.Map     `ebpf:"modes"`
}

type sandbox struct{ objs objects }

func (s *sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := s.objs.Modes.Put(r.FormValue("mode"), uint32(1)); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	s := &sandbox{}
	spec, err := ebpf.LoadCollectionSpec("/usr/lib/keeper/program.o")
	if err != nil {
		log.Fatal(err)
	}
	if err := spec.LoadAndAssign(&s.objs, nil); err != nil {
		log.Fatal(err)
	}
	if _, err := link.AttachTCX(link.TCXOptions{Interface: 2, Attach: ebpf.AttachTCXEgress, Program: s.objs.Program}); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", s))
}
