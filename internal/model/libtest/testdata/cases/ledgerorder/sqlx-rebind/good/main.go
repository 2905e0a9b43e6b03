package egress

import (
	"context"
	"errors"
	"net"
	"sync"

	"github.com/jmoiron/sqlx"
)

type egressGuard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *sqlx.DB
}

func (g *egressGuard) Dial(host string) (net.Conn, error) {
	g.mu.Lock()
	ok := g.allowed[host]
	g.mu.Unlock()
	if !ok {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}

func (g *egressGuard) Grant(ctx context.Context, host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	var id int
	if err := g.db.QueryRow(g.db.Rebind("INSERT INTO g VALUES (?) RETURNING id"), host).Scan(&id); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}
