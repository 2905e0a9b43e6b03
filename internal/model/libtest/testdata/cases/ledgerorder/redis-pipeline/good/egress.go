// Package egress keeps grants through a Redis pipeline.
package egress

import (
	"context"
	"fmt"
	"net"
	"sync"

	"github.com/redis/go-redis/v9"
)

type Guard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *redis.Client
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
	pipe := g.db.TxPipeline()
	pipe.SAdd(ctx, "grants", host)
	if _, err := pipe.Exec(ctx); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}
