// Package moat keeps a microVM's nftables allow set.
package moat

import (
	"context"
	"database/sql"
	"fmt"
	"net"
	"sync"

	"github.com/google/nftables"
)

type Moat struct {
	mu   sync.Mutex
	conn *nftables.Conn
	set  *nftables.Set
	db   *sql.DB
	vm   string
}

func Attach(db *sql.DB, vm string) (*Moat, error) {
	conn, err := nftables.New()
	if err != nil {
		return nil, err
	}
	set, err := conn.GetSetByName(&nftables.Table{Name: "vm_" + vm, Family: nftables.TableFamilyIPv4}, "allowed_dst")
	if err != nil {
		return nil, err
	}
	return &Moat{conn: conn, set: set, db: db, vm: vm}, nil
}

// Approve opens the moat to one more peer.
func (m *Moat) Approve(ctx context.Context, peer net.IP, by string) error {
	m.mu.Lock()
	defer m.mu.Unlock()

	elems := []nftables.SetElement{{Key: peer.To4()}}
	_, err := m.db.ExecContext(ctx,
		`INSERT INTO approvals (vm, peer, approver) VALUES ($1, $2, $3)`,
		m.vm, peer.String(), by)
	if err != nil {
		return fmt.Errorf("store approval: %w", err)
	}
	if err := m.conn.SetAddElements(m.set, elems); err != nil {
		return err
	}
	if err := m.conn.Flush(); err != nil {
		return fmt.Errorf("nft: %w", err)
	}
	return nil
}
