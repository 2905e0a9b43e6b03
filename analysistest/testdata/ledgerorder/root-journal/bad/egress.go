// Package egress keeps its journal under an os.Root.
package egress

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	state   *os.Root
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.RLock()
	ok := g.allowed[host]
	g.mu.RUnlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant lets the running tool reach host.
func (g *Guard) Grant(ctx context.Context, host string) error {
	g.allow(host) // want "ledger-late"
	if err := g.record(ctx, host); err != nil {
		return err
	}
	return nil
}

func (g *Guard) allow(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true
}

func (g *Guard) record(ctx context.Context, host string) error {
	f, err := g.state.OpenFile("grants.log", os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := fmt.Fprintln(f, host); err != nil {
		return err
	}
	return f.Sync()
}
