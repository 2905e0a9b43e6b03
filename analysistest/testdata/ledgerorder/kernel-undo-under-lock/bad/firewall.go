// Package sandboxnet keeps the nftables sets that limit where sandboxes connect.
package sandboxnet

import (
	"errors"
	"fmt"
	"net/netip"
	"sync"

	"github.com/google/nftables"
	"go.etcd.io/bbolt"
)

type Firewall struct {
	mu    sync.Mutex
	conn  *nftables.Conn
	table *nftables.Table
	db    *bbolt.DB
}

func New(conn *nftables.Conn, db *bbolt.DB) *Firewall {
	return &Firewall{conn: conn, db: db, table: &nftables.Table{Name: "sandboxes", Family: nftables.TableFamilyINet}}
}

// AllowAddress lets a running sandbox reach addr.
func (f *Firewall) AllowAddress(sandbox string, addr netip.Addr) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	set, err := f.conn.GetSetByName(f.table, "allow_"+sandbox)
	if err != nil {
		return fmt.Errorf("unknown sandbox %s: %w", sandbox, err)
	}
	elems := []nftables.SetElement{{Key: addr.AsSlice()}}
	if err := f.conn.SetAddElements(set, elems); err != nil {
		return err
	}
	if err := f.conn.Flush(); err != nil { // want "ledger-late"
		return fmt.Errorf("nftables: %w", err)
	}
	if err := f.save(sandbox, addr); err != nil {
		return errors.Join(err, f.conn.SetDeleteElements(set, elems), f.conn.Flush())
	}
	return nil
}

func (f *Firewall) save(sandbox string, addr netip.Addr) error {
	return f.db.Update(func(tx *bbolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists([]byte("grants"))
		if err != nil {
			return err
		}
		return b.Put([]byte(sandbox+"/"+addr.String()), []byte("allow"))
	})
}
