// Package egress has a scratch database beside its ledger.
package egress

import (
	"context"
	"fmt"
	"net"
	"path/filepath"
	"sync"

	bolt "go.etcd.io/bbolt"
)

type Guard struct {
	mu          sync.RWMutex
	allowed     map[string]bool
	db, scratch *bolt.DB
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
	g.allow(host) // want "ledger-late"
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
	return g.db.Update(func(tx *bolt.Tx) error {
		return tx.Bucket([]byte("grants")).Put([]byte(host), []byte("granted"))
	})
}

func Open(dir string) (*Guard, error) {
	db, err := bolt.Open(filepath.Join(dir, "grants.db"), 0o600, nil)
	if err != nil {
		return nil, err
	}
	scratch, err := bolt.Open(filepath.Join(dir, "dns-cache.db"), 0o600, &bolt.Options{NoSync: true})
	return &Guard{allowed: map[string]bool{}, db: db, scratch: scratch}, err
}
