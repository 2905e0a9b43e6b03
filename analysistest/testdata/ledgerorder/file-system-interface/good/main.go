package egress

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
)

type egressGuard struct {
	mu      sync.Mutex
	allowed map[string]bool
	fs      fileSystem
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
	f, err := g.fs.Create("g")
	if err != nil {
		return err
	}
	if _, err := f.Write([]byte(host)); err != nil {
		return err
	}
	if err := f.Sync(); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}

type fileSystem interface {
	Create(string) (*os.File, error)
}
