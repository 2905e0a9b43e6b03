// Package hostgate limits the hosts that agent tools may dial.
package hostgate

import (
	"context"
	"fmt"
	"net"
	"os"
	"sync"
)

type EgressGate struct {
	mu      sync.RWMutex
	hosts   map[string]bool
	journal *os.File
}

func Open(path string) (*EgressGate, error) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	if err != nil {
		return nil, err
	}
	return &EgressGate{hosts: map[string]bool{}, journal: f}, nil
}

func (g *EgressGate) DialContext(ctx context.Context, network, addr string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	g.mu.RLock()
	ok := g.hosts[host]
	g.mu.RUnlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	var d net.Dialer
	return d.DialContext(ctx, network, addr)
}

func (g *EgressGate) note(host string) error {
	if _, err := fmt.Fprintf(g.journal, "allow %q\n", host); err != nil {
		return err
	}
	return g.journal.Sync()
}

// AllowHost opens host to every tool.
func (g *EgressGate) AllowHost(host string) error {
	g.mu.Lock()
	had := g.hosts[host]
	g.hosts[host] = true // want "ledger-late"
	g.mu.Unlock()

	if err := g.note(host); err != nil {
		if !had {
			g.mu.Lock()
			delete(g.hosts, host)
			g.mu.Unlock()
		}
		return fmt.Errorf("allow %s: %w", host, err)
	}
	return nil
}
