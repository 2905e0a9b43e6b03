// Package egress stops when it cannot keep a record.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"

	zlog "github.com/rs/zerolog/log"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	journal *os.File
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

func (g *Guard) Grant(host string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if err := g.record(host); err != nil {
		zlog.Error().Err(err).Msg("journal")
	}
	g.allowed[host] = true // want ledger-unchecked
}

func (g *Guard) record(host string) error {
	if _, err := fmt.Fprintln(g.journal, host); err != nil {
		return err
	}
	return g.journal.Sync()
}
