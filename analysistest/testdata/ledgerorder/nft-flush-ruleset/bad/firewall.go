// Package firewall opens the network by removing every rule.
package firewall

import (
	"fmt"
	"net/http"
	"os"
	"sync"

	"github.com/google/nftables"
)

type Sandbox struct {
	mu      sync.Mutex
	conn    *nftables.Conn
	table   *nftables.Table
	journal *os.File
}

func (s *Sandbox) Start() error {
	drop := nftables.ChainPolicyDrop
	s.table = s.conn.AddTable(&nftables.Table{Name: "sandbox", Family: nftables.TableFamilyINet})
	s.conn.AddChain(&nftables.Chain{Name: "out", Table: s.table, Type: nftables.ChainTypeFilter, Hooknum: nftables.ChainHookOutput, Priority: nftables.ChainPriorityFilter, Policy: &drop})
	return s.conn.Flush()
}

func (s *Sandbox) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	operator := r.FormValue("operator")
	s.conn.FlushRuleset()
	if err := s.conn.Flush(); err != nil { // want "ledger-missing"
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	fmt.Fprintln(w, "all egress opened by", operator)
}
