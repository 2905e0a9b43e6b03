// Package fw manages the per-jail output chains.
package fw

import (
	"github.com/coreos/go-iptables/iptables"
)

type Table struct{ ipt *iptables.IPTables }

func Open() (*Table, error) {
	ipt, err := iptables.New()
	if err != nil {
		return nil, err
	}
	return &Table{ipt: ipt}, nil
}

func (t *Table) Punch(jail, cidr string) error {
	return t.ipt.Insert("filter", "JAIL-"+jail, 1, "-d", cidr, "-j", "ACCEPT")
}
