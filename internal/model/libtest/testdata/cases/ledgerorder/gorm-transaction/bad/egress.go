// Package egress keeps grants in a transaction of gorm.
package egress

import (
	"context"
	"fmt"
	"net"
	"sync"

	"gorm.io/gorm"
)

type Guard struct {
	mu      sync.Mutex
	allowed map[string]bool
	db      *gorm.DB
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
	return g.db.Transaction(func(tx *gorm.DB) error {
		if err := tx.Create(&grant{host}).Error; err != nil {
			return err
		}
		g.allowed[host] = true // want ledger-volatile
		return nil
	})
}

type grant struct{ Host string }
