// Package egress lets connections through to approved networks only.
package egress

import (
	"fmt"
	"net"
	"net/netip"
	"sync"
)

type Gate struct {
	mu   sync.Mutex
	nets []netip.Prefix
}

func (g *Gate) Replace(nets []netip.Prefix) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.nets = nets // want "policy-borrowed"
}

func (g *Gate) Dial(to netip.AddrPort) (net.Conn, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, n := range g.nets {
		if n.Contains(to.Addr()) {
			return net.Dial("tcp", to.String())
		}
	}
	return nil, fmt.Errorf("egress to %s denied", to)
}
