// The function that attaches a filter returns the cleanup that takes it off.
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

func (s *server) confine(cgroup string) (cleanup func(), err error) {
	s.filters[cgroup], err = link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: s.program})
	return func() {
		s.filters[cgroup].Close()
	}, err
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	cleanup, err := s.confine(r.FormValue("cgroup"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	<-r.Context().Done()
	cleanup()
}

func main() {
	objects, err := ebpf.LoadCollection("/usr/lib/runner/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	s := &server{program: objects.Programs["egress_filter"], filters: map[string]link.Link{}}
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", s))
}
