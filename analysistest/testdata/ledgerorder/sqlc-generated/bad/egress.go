// Package egress keeps grants through a layer of named queries.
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
	q       *Queries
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
	return g.q.InsertGrant(ctx, host)
}

type DBTX interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

type Queries struct{ db DBTX }

const insertGrant = `-- name: InsertGrant :exec
INSERT INTO grants (host) VALUES ($1)`

func (q *Queries) InsertGrant(ctx context.Context, host string) error {
	_, err := q.db.ExecContext(ctx, insertGrant, host)
	return err
}

func New(db *sql.DB) *Guard { return &Guard{allowed: map[string]bool{}, q: &Queries{db}} }
