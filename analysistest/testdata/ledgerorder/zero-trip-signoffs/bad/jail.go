// Package jail manages the outbound firewall chain of each running jail.
package jail

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/netip"
	"sync"

	"github.com/coreos/go-iptables/iptables"
)

// Ticket asks for one more network for a jail.
type Ticket struct {
	Jail     string
	Network  netip.Prefix
	SignedBy []string
}

type Warden struct {
	mu  sync.Mutex
	db  *sql.DB
	ipt *iptables.IPTables
}

func NewWarden(db *sql.DB) (*Warden, error) {
	ipt, err := iptables.New()
	if err != nil {
		return nil, err
	}
	return &Warden{db: db, ipt: ipt}, nil
}

// Approve carries out a ticket.
func (w *Warden) Approve(ctx context.Context, t Ticket) error {
	if !t.Network.IsValid() {
		return errors.New("ticket names no network")
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, who := range t.SignedBy {
		_, err := w.db.ExecContext(ctx, `INSERT INTO grants (jail, network, signer) VALUES (?, ?, ?)`,
			t.Jail, t.Network.String(), who)
		if err != nil {
			return fmt.Errorf("sign-off by %s: %w", who, err)
		}
	}
	return w.accept(t.Jail, t.Network) // want "ledger-missing"
}

func (w *Warden) accept(jail string, network netip.Prefix) error {
	return w.ipt.Insert("filter", "JAIL-"+jail, 1, "-d", network.String(), "-j", "ACCEPT")
}
