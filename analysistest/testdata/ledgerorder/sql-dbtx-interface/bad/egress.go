// Package egress reaches its database through an interface.
package egress

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"sync"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	db      DBTX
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
	_, err := g.db.ExecContext(ctx, "INSERT INTO grants (host) VALUES ($1)", host)
	return err
}

type DBTX interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

func New(db *sql.DB) *Guard { return &Guard{allowed: map[string]bool{}, db: db} }
