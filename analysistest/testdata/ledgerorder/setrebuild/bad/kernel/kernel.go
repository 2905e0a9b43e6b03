package kernel

import (
	"net/netip"

	"github.com/google/nftables"
)

// Replace makes addrs the whole content of the set, in one batch.
func Replace(set *nftables.Set, addrs []netip.Addr) error {
	conn, err := nftables.New()
	if err != nil {
		return err
	}
	conn.FlushSet(set)
	elems := make([]nftables.SetElement, len(addrs))
	for i, a := range addrs {
		elems[i].Key = a.AsSlice()
	}
	if err := conn.SetAddElements(set, elems); err != nil {
		return err
	}
	return conn.Flush()
}
