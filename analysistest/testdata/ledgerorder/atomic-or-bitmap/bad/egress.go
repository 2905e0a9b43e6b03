// Package egress keeps the allowed low ports in one word.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"
	"sync/atomic"
)

type Guard struct {
	mu           sync.Mutex
	allowedPorts atomic.Uint64
	journal      *os.File
}

func (g *Guard) Dial(host string, port uint8) (net.Conn, error) {
	if g.allowedPorts.Load()&(1<<port) == 0 {
		return nil, fmt.Errorf("egress to %v denied", port)
	}
	return net.Dial("tcp", net.JoinHostPort(host, fmt.Sprint(port)))
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(host string, port uint8) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowedPorts.Or(1 << port) // want "ledger-missing"
	return nil
}
