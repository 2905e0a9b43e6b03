package egress

import (
	"context"
	"errors"
	"net"
	"os"
	"sync"
	"text/template"
)

type egressGuard struct {
	mu      sync.Mutex
	allowed map[string]bool
	f       *os.File
	t       *template.Template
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
	if err := g.t.Execute(g.f, host); err != nil {
		return err
	}
	if err := g.f.Sync(); err != nil {
		return err
	}
	g.allowed[host] = true
	return nil
}
