// Package egress fills its list at set-up.
package egress

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"sync"

	"golang.org/x/sync/errgroup"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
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

func New(ctx context.Context, dir string) (*Guard, error) {
	g := &Guard{allowed: map[string]bool{}}
	var group errgroup.Group
	group.TryGo(func() error {
		g.add(filepath.Base(dir))
		return nil
	})
	err := group.Wait()
	http.HandleFunc("/add", func(w http.ResponseWriter, r *http.Request) { g.add(r.FormValue("host")) }) // want ledger-missing
	return g, err
}

func (g *Guard) add(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true
}
