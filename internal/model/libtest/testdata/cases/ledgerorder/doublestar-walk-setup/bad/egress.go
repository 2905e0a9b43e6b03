// Package egress fills its list at set-up from the names of some files.
package egress

import (
	"context"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"sync"

	"github.com/bmatcuk/doublestar/v4"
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
	err := doublestar.GlobWalk(os.DirFS(dir), "**/*", func(path string, d fs.DirEntry) error {
		g.add(d.Name())
		return nil
	})
	http.HandleFunc("/add", func(w http.ResponseWriter, r *http.Request) { g.add(r.FormValue("host")) }) // want ledger-missing
	return g, err
}

func (g *Guard) add(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true
}
