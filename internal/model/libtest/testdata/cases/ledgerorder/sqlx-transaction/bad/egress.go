// Package egress keeps grants in a transaction of sqlx.
package egress

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/jmoiron/sqlx"
)

type Guard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *sqlx.DB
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
	tx := g.db.MustBegin()
	tx.MustExec("INSERT INTO grants (host) VALUES ($1)", host)
	g.allowed[host] = true // want ledger-volatile
	return tx.Commit()
}
