package egress

import (
	"context"
	"errors"
	"net"
	"sync"

	"github.com/redis/go-redis/v9"
)

type egressGuard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *redis.Client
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
	if _, err := g.db.TxPipelined(ctx, func(p redis.Pipeliner) error { p.SAdd(ctx, "g", host); return nil }); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}
