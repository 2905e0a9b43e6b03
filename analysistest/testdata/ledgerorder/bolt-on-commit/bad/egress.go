// Package egress applies a grant from a commit hook.
package egress

import (
	"fmt"
	"net"
	"sync"

	bolt "go.etcd.io/bbolt"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	db      *bolt.DB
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

func (g *Guard) Grant(host string) error {
	return g.db.Update(func(tx *bolt.Tx) error {
		if err := tx.Bucket([]byte("grants")).Put([]byte(host), []byte("granted")); err != nil {
			return err
		}
		g.allow(host) // want "ledger-volatile"
		return nil
	})
}

func (g *Guard) allow(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true
}
