package portset

import (
	"errors"
	"maps"
	"net/netip"
	"sync"
)

type Ledger interface {
	Write(tool string, port uint16) error
}

type rule struct {
	tool string
	port uint16
}

type EgressPorts struct {
	ledger Ledger
	mu     sync.RWMutex
	rules  map[rule]bool
}

func New(l Ledger) *EgressPorts {
	return &EgressPorts{ledger: l, rules: map[rule]bool{}}
}

// Verdict says whether tool may connect to dst.
func (e *EgressPorts) Verdict(tool string, dst netip.AddrPort) string {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.rules[rule{tool, dst.Port()}] {
		return "allow"
	}
	return "deny"
}

// AllowPort is safe for concurrent use.
func (e *EgressPorts) AllowPort(tool string, port uint16) error {
	if port == 0 {
		return errors.New("port 0 cannot be granted")
	}
	e.mu.RLock()
	next := maps.Clone(e.rules)
	e.mu.RUnlock()
	next[rule{tool, port}] = true

	e.mu.Lock()
	defer e.mu.Unlock()
	if err := e.ledger.Write(tool, port); err != nil {
		return err
	}
	e.rules = next // want "swap-race"
	return nil
}
