// Package egress writes one file for each grant.
package egress

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	dir     string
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
	g.allow(host) // want ledger-late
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
	f, err := renameio.NewPendingFile(filepath.Join(g.dir, "grant-"+filepath.Base(host)))
	if err != nil {
		return err
	}
	defer f.Cleanup()
	if _, err := fmt.Fprintln(f, host); err != nil {
		return err
	}
	return f.CloseAtomicallyReplace()
}
