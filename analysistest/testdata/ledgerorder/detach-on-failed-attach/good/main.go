// The function that attaches a filter takes it off again only when it fails.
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

func (s *server) confine(cgroup, pin string) error {
	filter, err := link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: s.program})
	if err != nil {
		return err
	}
	s.filters[cgroup] = filter
	if err := filter.Pin(pin); err != nil {
		s.detach(cgroup)
		return err
	}
	return nil
}

func (s *server) detach(cgroup string) {
	s.filters[cgroup].Close()
	delete(s.filters, cgroup)
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.confine(r.FormValue("cgroup"), r.FormValue("pin")); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.WriteHeader(http.StatusCreated)
}

func main() {
	objects, err := ebpf.LoadCollection("/usr/lib/runner/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	s := &server{program: objects.Programs["egress_filter"], filters: map[string]link.Link{}}
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", s))
}
