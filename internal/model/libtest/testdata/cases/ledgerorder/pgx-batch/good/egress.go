// Package egress keeps grants through a batch of pgx.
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
	batch := &pgx.Batch{}
	batch.Queue("INSERT INTO grants (host) VALUES ($1)", host)
	if err := g.db.SendBatch(ctx, batch).Close(); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}
