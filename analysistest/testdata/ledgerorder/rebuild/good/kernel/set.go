package kernel

import (
	"net/netip"

	"github.com/google/nftables"
)

type Set struct{ Def *nftables.Set }

// Replace swaps the whole content of the set in one batch.
func (s Set) Replace(addrs []netip.Addr) error {
	c, err := nftables.New()
	if err != nil {
		return err
	}
	c.FlushSet(s.Def)
	elems := make([]nftables.SetElement, len(addrs))
	for i, a := range addrs {
		elems[i].Key = a.AsSlice()
	}
	if err := c.SetAddElements(s.Def, elems); err != nil {
		return err
	}
	return c.Flush()
}
