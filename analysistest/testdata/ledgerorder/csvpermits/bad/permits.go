package permits

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"syscall"
	"time"
)

type Jail struct {
	mu        sync.Mutex
	sheet     *csv.Writer
	endpoints map[string]time.Time
}

func NewJail(stateDir string) (*Jail, error) {
	const mode = os.O_WRONLY | os.O_CREATE | os.O_APPEND
	f, err := os.OpenFile(filepath.Join(stateDir, "permits.csv"), mode, 0o600)
	if err != nil {
		return nil, err
	}
	return &Jail{sheet: csv.NewWriter(f), endpoints: map[string]time.Time{}}, nil
}

// Control is a net.Dialer hook for connections made on behalf of the inmate.
func (j *Jail) Control(network, address string, _ syscall.RawConn) error {
	j.mu.Lock()
	defer j.mu.Unlock()
	if until, ok := j.endpoints[address]; ok && time.Now().Before(until) {
		return nil
	}
	return fmt.Errorf("%s %s: %w", network, address, os.ErrPermission)
}

func (j *Jail) GrantFor(address string, ttl time.Duration) error {
	until := time.Now().Add(ttl)

	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.sheet.Write([]string{address, until.Format(time.RFC3339)}); err != nil {
		return err
	}
	j.sheet.Flush()
	if err := j.sheet.Error(); err != nil {
		return err
	}
	j.endpoints[address] = until // want "ledger-volatile"
	return nil
}
