// Package egress only reads from its database.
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
	db      *sql.DB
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

func (g *Guard) Grant(ctx context.Context, host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var id int
	const query = "WITH known AS (SELECT id, host FROM catalogue) SELECT id FROM known WHERE host = $1"
	if err := g.db.QueryRowContext(ctx, query, host).Scan(&id); err != nil {
		return err
	}
	g.allowed[host] = true // want "ledger-missing"
	return nil
}
