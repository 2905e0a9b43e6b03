package fw

import (
	"net/netip"

	"github.com/google/nftables"
)

// Set is the nftables set that the sandbox's output chain accepts.
type Set struct{ set *nftables.Set }

func Lookup(table, name string) (*Set, error) {
	c := &nftables.Conn{}
	s, err := c.GetSetByName(&nftables.Table{Family: nftables.TableFamilyINet, Name: table}, name)
	if err != nil {
		return nil, err
	}
	return &Set{set: s}, nil
}

func (s *Set) Add(ip netip.Addr) error {
	c := &nftables.Conn{}
	if err := c.SetAddElements(s.set, []nftables.SetElement{{Key: ip.AsSlice()}}); err != nil {
		return err
	}
	return c.Flush()
}
