// Package extensions gives each extension its own network scope.
package extensions

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"sync"
	"time"
)

type Extension interface {
	Activate(dial func(host, port string) (net.Conn, error)) error
}

type Registry struct {
	db *sql.DB

	mu     sync.RWMutex
	scopes map[string]map[string]bool
}

func NewRegistry(db *sql.DB, ids []string) *Registry {
	r := &Registry{db: db, scopes: map[string]map[string]bool{}}
	for _, id := range ids {
		r.scopes[id] = map[string]bool{}
	}
	return r
}

func (r *Registry) Activate(extID string, ext Extension) error {
	return ext.Activate(func(host, port string) (net.Conn, error) {
		r.mu.RLock()
		inScope := r.scopes[extID][host]
		r.mu.RUnlock()
		if !inScope {
			return nil, fmt.Errorf("%s is outside the scope of %s", host, extID)
		}
		return net.Dial("tcp", net.JoinHostPort(host, port))
	})
}

// ApproveHost adds host to the scope of one active extension.
func (r *Registry) ApproveHost(ctx context.Context, extID, host string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.scopes[extID] == nil {
		return fmt.Errorf("no extension %q", extID)
	}
	_, err := r.db.ExecContext(ctx, `INSERT INTO approvals (host, at) VALUES (?, ?)`, host, time.Now())
	if err != nil {
		return err
	}
	r.scopes[extID][host] = true // want "ledger-mismatch"
	return nil
}
