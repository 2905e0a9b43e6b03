// Package egress makes the connections of tools, and keeps them out of some networks.
package egress

import (
	"context"
	"errors"
	"net"
	"net/netip"
)

// ErrDenied is the answer to a dial into a denied network.
var ErrDenied = errors.New("egress denied")

// A Guard dials any host that is not in a denied network.
type Guard struct {
	Denied   []netip.Prefix
	Resolver *net.Resolver
}

// Dial connects to a port of a host.
func (g *Guard) Dial(ctx context.Context, host, port string) (net.Conn, error) {
	addrs, err := g.Resolver.LookupNetIP(ctx, "ip4", host)
	if err != nil {
		return nil, err
	}
	for _, addr := range addrs {
		if err := g.check(addr); err != nil {
			return nil, err
		}
	}
	dialer := net.Dialer{Resolver: g.Resolver}
	return dialer.DialContext(ctx, "tcp4", net.JoinHostPort(host, port))
}

func (g *Guard) check(addr netip.Addr) error {
	for _, network := range g.Denied {
		if network.Contains(addr.Unmap()) {
			return ErrDenied
		}
	}
	return nil
}
