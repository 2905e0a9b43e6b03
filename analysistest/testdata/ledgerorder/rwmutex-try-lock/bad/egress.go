// Package egress turns a grant down while another is under way.
package egress

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
)

type Guard struct {
	mu      sync.RWMutex
	allowed atomic.Pointer[[]string]
	journal *os.File
}

func (g *Guard) AllowHost(host string) bool { return slices.Contains(*g.allowed.Load(), host) }

func (g *Guard) Grant(ctx context.Context, host string) error {
	next := append(slices.Clone(*g.allowed.Load()), host)
	if err := g.record(host); err != nil {
		return err
	}
	g.allowed.Store(&next) // want "swap-race"
	return nil
}

func (g *Guard) record(host string) error {
	if _, err := fmt.Fprintln(g.journal, host); err != nil {
		return err
	}
	return g.journal.Sync()
}
