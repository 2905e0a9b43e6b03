// Command fence takes a filter off, and puts a new one in its place only if it is asked to.
package main

import (
	"log"
	"net/http"
	"sync"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type server struct {
	mu      sync.Mutex
	program *ebpf.Program
	filters map[string]link.Link
}

func (s *server) confine(cgroup, mode string) (err error) {
	if stale, ok := s.filters[cgroup]; ok {
		stale.Close()
	}
	if mode == "off" {
		return nil
	}
	s.filters[cgroup], err = link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: s.program})
	return err
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.confine(r.FormValue("cgroup"), r.FormValue("mode")); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func main() {
	objects, err := ebpf.LoadCollection("/usr/lib/runner/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	s := &server{program: objects.Programs["egress_filter"], filters: map[string]link.Link{}}
	if err := s.confine("/sys/fs/cgroup/tools", "on"); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", s))
}
