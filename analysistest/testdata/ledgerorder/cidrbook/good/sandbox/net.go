package sandbox

import (
	"net/netip"
	"slices"
	"sync"

	"example.com/corpus/ledgerorder/cidrbook/good/internal/book"
)

type Network struct {
	mu     sync.RWMutex
	ranges map[string][]netip.Prefix
	grants *book.Book
}

func NewNetwork(dir string) (*Network, error) {
	b, err := book.Open(dir)
	if err != nil {
		return nil, err
	}
	return &Network{ranges: map[string][]netip.Prefix{}, grants: b}, nil
}

func (n *Network) MayConnect(job string, ip netip.Addr) bool {
	n.mu.RLock()
	defer n.mu.RUnlock()
	return slices.ContainsFunc(n.ranges[job], func(p netip.Prefix) bool { return p.Contains(ip) })
}

func (n *Network) Widen(job string, p netip.Prefix) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.grants.Enter(job, p)
	n.ranges[job] = append(n.ranges[job], p)
}
