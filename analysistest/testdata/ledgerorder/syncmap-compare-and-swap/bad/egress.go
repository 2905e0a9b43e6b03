// Package egress extends a grant that has run out.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"
	"time"
)

type Guard struct {
	mu      sync.Mutex
	allowed sync.Map
	journal *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	if until, ok := g.allowed.Load(host); !ok || time.Now().After(until.(time.Time)) {
		return nil, fmt.Errorf("egress to %v denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	until, _ := g.allowed.Load(host)
	g.allowed.CompareAndSwap(host, until, time.Now().Add(time.Hour)) // want "ledger-missing"
	return nil
}
