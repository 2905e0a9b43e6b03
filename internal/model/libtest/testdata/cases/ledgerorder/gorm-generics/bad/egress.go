// Package egress keeps grants through gorm.
package egress

import (
	"context"
	"fmt"
	"net"
	"sync"

	"gorm.io/gorm"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	db      *gorm.DB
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
	g.allow(host) // want ledger-late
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
	return gorm.G[grant](g.db).Create(ctx, &grant{Host: host})
}

type grant struct {
	ID   uint
	Host string
}
