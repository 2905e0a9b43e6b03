// Package firewall opens the network by detaching its filter.
package firewall

import (
	"fmt"
	"net/http"
	"os"
	"sync"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type Sandbox struct {
	mu      sync.Mutex
	filter  link.Link
	journal *os.File
}

func (s *Sandbox) Start(cgroup string, objs *ebpf.Collection) (err error) {
	s.filter, err = link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: objs.Programs["egress_filter"]})
	return err
}

func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	operator := r.FormValue("operator")
	if err := s.filter.Close(); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintln(w, "all egress opened by", operator)
}
