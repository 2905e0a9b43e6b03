// Package netguard restricts outbound connections to known domains.
package netguard

import (
	"fmt"
	"net"
	"slices"
)

type Guard struct {
	domains []string
}

func New(domains ...string) *Guard {
	return &Guard{domains: slices.Sorted(slices.Values(domains))}
}

// Domains lists the permitted domains in order.
func (g *Guard) Domains() []string {
	return g.domains // want "policy-shared"
}

// Dial connects to host if it is permitted.
func (g *Guard) Dial(host, port string) (net.Conn, error) {
	if _, ok := slices.BinarySearch(g.domains, host); !ok {
		return nil, fmt.Errorf("egress to %s is not permitted", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, port))
}
