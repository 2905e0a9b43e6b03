// Package egress keeps recent grants in an LRU.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"
)

type Guard struct {
	mu      sync.Mutex
	allowed *lru.Cache[string, bool]
	journal *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	if !g.allowed.Contains(host) {
		return nil, fmt.Errorf("egress to %v denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed.ContainsOrAdd(host, true) // want ledger-missing
	return nil
}
