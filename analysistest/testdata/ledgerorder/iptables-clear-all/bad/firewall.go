// Package firewall lifts all blocks by emptying every chain.
package firewall

import (
	"fmt"
	"net/http"
	"os"
	"sync"

	"github.com/coreos/go-iptables/iptables"
)

type Sandbox struct {
	mu      sync.Mutex
	ipt     *iptables.IPTables
	journal *os.File
}

func (s *Sandbox) Start() error { return s.ipt.Append("filter", "SANDBOX", "-j", "DROP") }

func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	operator := r.FormValue("operator")
	if err := s.ipt.ClearAll(); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintln(w, "all egress opened by", operator)
}
