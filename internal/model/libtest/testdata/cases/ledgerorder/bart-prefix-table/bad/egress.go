// Package egress keeps allowed networks in a routing trie.
package egress

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"sync"

	"github.com/gaissmai/bart"
)

type Guard struct {
	mu      sync.Mutex
	allowed bart.Table[bool]
	journal *os.File
}

func (g *Guard) Dial(addr netip.Addr) (net.Conn, error) {
	if !g.allowed.Contains(addr) {
		return nil, fmt.Errorf("egress to %v denied", addr)
	}
	return net.Dial("tcp", netip.AddrPortFrom(addr, 443).String())
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(addr netip.Addr) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed.Insert(netip.PrefixFrom(addr, addr.BitLen()), true) // want ledger-missing
	return nil
}
