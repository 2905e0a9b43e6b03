// Package egress writes grants to a rotated file, which nothing syncs.
package egress

import (
	"context"
	"fmt"
	"net"
	"sync"

	"gopkg.in/natefinch/lumberjack.v2"
)

type Guard struct {
	mu      sync.Mutex
	allowed map[string]bool
	journal *lumberjack.Logger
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
	if _, err := fmt.Fprintln(g.journal, host); err != nil {
		return err
	}
	g.allowed[host] = true // want ledger-volatile
	return nil
}

func New(path string) *Guard {
	return &Guard{allowed: map[string]bool{}, journal: &lumberjack.Logger{Filename: path}}
}
