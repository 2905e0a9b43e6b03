// Command fence takes a filter off, once it has stored that in a table with no telling name.
package main

import (
	"database/sql"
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
	db      *sql.DB
}

func (s *server) confine(cgroup string) (err error) {
	s.filters[cgroup], err = link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: s.program})
	return err
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := s.db.Exec("INSERT INTO events VALUES (?)", r.FormValue("cgroup")); err != nil {
		return
	}
	s.filters[r.FormValue("cgroup")].Close()
}

func main() {
	objects, err := ebpf.LoadCollection("/usr/lib/runner/egress.o")
	if err != nil {
		log.Fatal(err)
	}
	s := &server{program: objects.Programs["egress_filter"], filters: map[string]link.Link{}}
	if err := s.confine("/sys/fs/cgroup/tools"); err != nil {
		log.Fatal(err)
	}
	log.Fatal(http.ListenAndServe("127.0.0.1:7001", s))
}
