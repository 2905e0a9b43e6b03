// Package egress keeps grants through gorm.
package egress

import (
	"fmt"
	"net"
	"sync"

	"gorm.io/gorm"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	db      *gorm.DB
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
	g.mu.Lock()
	defer g.mu.Unlock()
	tx := g.db.Begin()
	defer tx.Rollback()
	if err := tx.Create(&grant{Host: host}).Error; err != nil {
		return err
	}
	g.allowed[host] = true // want ledger-volatile
	return tx.Commit().Error
}

type grant struct {
	ID   uint
	Host string
}
