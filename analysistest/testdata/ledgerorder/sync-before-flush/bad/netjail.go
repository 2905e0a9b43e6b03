// Package netjail filters the traffic of tools, each of which runs under its own uid.
package netjail

import (
	"sync"

	"github.com/coreos/go-iptables/iptables"
)

type Jailer struct {
	mu     sync.Mutex
	ledger *Ledger
	tables *iptables.IPTables
}

func New(l *Ledger, tables *iptables.IPTables) *Jailer {
	return &Jailer{ledger: l, tables: tables}
}

// Widen lets the tool that runs as uid reach dest.
func (j *Jailer) Widen(uid, dest string) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.ledger.add(uid, dest); err != nil {
		return err
	}
	rule := []string{"-m", "owner", "--uid-owner", uid, "-d", dest, "-j", "ACCEPT"}
	return j.tables.Insert("filter", "OUTPUT", 1, rule...) // want "ledger-volatile"
}
