// Package egress keeps grants in Postgres, and takes the error of a query from its rows.
package egress

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
)

type Guard struct {
	mu      sync.Mutex
	allowed []string
	db      *pgxpool.Pool
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.Lock()
	ok := slices.Contains(g.allowed, host)
	g.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// AllowRecorded puts back what was granted.
func (g *Guard) AllowRecorded(ctx context.Context) error {
	rows, _ := g.db.Query(ctx, "SELECT host FROM grants")
	hosts, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err != nil {
		return err
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed = hosts
	return nil
}

func (g *Guard) GrantOne(ctx context.Context, host string) error {
	rows, _ := g.db.Query(ctx, "INSERT INTO grants (host) VALUES ($1) RETURNING id", host)
	if _, err := pgx.CollectOneRow(rows, pgx.RowTo[int]); err != nil {
		fmt.Println(err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed = append(g.allowed, host) // want ledger-unchecked
	return nil
}

func (g *Guard) GrantMany(ctx context.Context, host string) error {
	rows, _ := g.db.Query(ctx, "INSERT INTO grants (host) VALUES ($1) RETURNING id", host)
	if _, err := pgx.AppendRows([]int{}, rows, pgx.RowTo[int]); err != nil {
		fmt.Println(err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed = append(g.allowed, host) // want ledger-unchecked
	return nil
}

func (g *Guard) GrantUnread(ctx context.Context, host string) error {
	rows, _ := g.db.Query(ctx, "INSERT INTO grants (host) VALUES ($1) RETURNING id", host)
	rows.Close()
	if err := rows.Err(); err != nil {
		fmt.Println(err)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed = append(g.allowed, host) // want ledger-unchecked
	return nil
}
