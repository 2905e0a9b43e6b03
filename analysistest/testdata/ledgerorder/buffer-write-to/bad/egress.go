// Package egress formats each record in memory first.
package egress

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"sync"
	"time"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	journal *os.File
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
	var line bytes.Buffer
	fmt.Fprintf(&line, "%d %s\n", time.Now().Unix(), host)
	if _, err := line.WriteTo(g.journal); err != nil {
		return err
	}
	return g.journal.Sync()
}
