// Package egress keeps grants through sqlx.
package egress

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/jmoiron/sqlx"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	db      *sqlx.DB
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
	_, err := g.db.NamedExecContext(ctx, "INSERT INTO grants (host) VALUES (:host)", map[string]any{"host": host})
	return err
}
