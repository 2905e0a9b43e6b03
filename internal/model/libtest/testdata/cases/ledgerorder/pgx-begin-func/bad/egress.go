// Package egress keeps grants in a transaction of pgx.
package egress

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type Guard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *pgxpool.Pool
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
	return pgx.BeginFunc(ctx, g.db, func(tx pgx.Tx) error {
		if _, err := tx.Exec(ctx, "INSERT INTO grants (host) VALUES ($1)", host); err != nil {
			return err
		}
		g.allowed[host] = true // want ledger-volatile
		return nil
	})
}
