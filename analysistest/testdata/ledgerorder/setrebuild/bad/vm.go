package setrebuild

import (
	"database/sql"
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"github.com/google/nftables"

	"example.com/corpus/ledgerorder/setrebuild/bad/kernel"
)

type MicroVM struct {
	Name        string
	DB          *sql.DB
	EgressAllow *nftables.Set

	mu    sync.Mutex
	addrs []netip.Addr
}

func (v *MicroVM) enrol(a netip.Addr) ([]netip.Addr, error) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if _, err := v.DB.Exec(`INSERT INTO vm_grants (vm, addr) VALUES (?, ?)`, v.Name, a.String()); err != nil {
		return nil, err
	}
	v.addrs = append(v.addrs, a)
	return slices.Clone(v.addrs), nil
}

func (v *MicroVM) GrantAddr(a netip.Addr) error {
	all, err := v.enrol(a)
	if err != nil {
		return fmt.Errorf("vm %s: %w", v.Name, err)
	}
	return kernel.Replace(v.EgressAllow, all) // want "swap-race"
}
