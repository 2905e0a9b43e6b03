package guard

import (
	"errors"
	"iter"
	"net"
	"strings"
	"sync/atomic"
)

var ErrDenied = errors.New("destination denied")

type Guard struct {
	zones   []string
	refused atomic.Int64
}

func Parse(list string) *Guard {
	return &Guard{zones: strings.Fields(list)}
}

func (g *Guard) Allows(host string) bool {
	for _, z := range g.zones {
		if host == z || strings.HasSuffix(host, "."+z) {
			return true
		}
	}
	g.refused.Add(1)
	return false
}

func (g *Guard) Zones() iter.Seq[string] {
	return func(yield func(string) bool) {
		for _, z := range g.zones {
			if !yield(z) {
				return
			}
		}
	}
}

// With returns a guard that has one more zone.
func (g *Guard) With(zone string) *Guard {
	zones := make([]string, len(g.zones), len(g.zones)+1)
	copy(zones, g.zones)
	return &Guard{zones: append(zones, zone)}
}

func (g *Guard) ResetCounter() int64 { return g.refused.Swap(0) }

func (g *Guard) Dial(host string) (net.Conn, error) {
	if !g.Allows(host) {
		return nil, ErrDenied
	}
	return net.Dial("tcp", net.JoinHostPort(host, "https"))
}
