package tenantfw

import (
	"context"
	"database/sql"
	"fmt"
	"net/netip"
	"sync"

	"github.com/coreos/go-iptables/iptables"
)

type Exception struct {
	Runner string
	Source netip.Addr
	Dest   netip.Prefix
}

func (e Exception) rule() []string {
	return []string{"-s", e.Source.String(), "-d", e.Dest.String(), "-j", "ACCEPT"}
}

type Firewall struct {
	DB     *sql.DB
	Tables *iptables.IPTables
	serial sync.Mutex
}

const insertException = `INSERT INTO exceptions (runner, source, dest) VALUES ($1, $2, $3)`

// AllowException lets one CI runner reach a network outside its sandbox.
func (f *Firewall) AllowException(ctx context.Context, e Exception) error {
	f.serial.Lock()
	defer f.serial.Unlock()

	tx, err := f.DB.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()

	if _, err := tx.ExecContext(ctx, insertException, e.Runner, e.Source.String(), e.Dest.String()); err != nil {
		return fmt.Errorf("insert: %w", err)
	}
	if err := tx.Commit(); err != nil {
		return fmt.Errorf("commit: %w", err)
	}
	return f.Tables.AppendUnique("filter", "RUNNER-EGRESS", e.rule()...)
}
