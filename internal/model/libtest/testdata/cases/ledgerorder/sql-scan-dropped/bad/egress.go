// Package egress keeps grants by a statement that returns a row.
package egress

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"sync"
)

type Guard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *sql.DB
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.Lock()
	ok := g.allowed[host]
	g.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (g *Guard) Grant(ctx context.Context, host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var id int
	g.db.QueryRowContext(ctx, "INSERT INTO grants (host) VALUES ($1) RETURNING id", host).Scan(&id)
	g.allowed[host] = true // want ledger-unchecked
	return nil
}
