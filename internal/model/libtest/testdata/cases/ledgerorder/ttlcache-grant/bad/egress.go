// Package egress keeps grants for a while.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"
	"time"

	"github.com/jellydator/ttlcache/v3"
)

type Guard struct {
	mu      sync.Mutex
	allowed *ttlcache.Cache[string, bool]
	journal *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	if !g.allowed.Has(host) {
		return nil, fmt.Errorf("egress to %v denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed.Set(host, true, time.Hour) // want ledger-missing
	return nil
}
