// Package agent runs tools and decides where they may connect.
package agent

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"
)

type DialFunc func(ctx context.Context, addr string) (net.Conn, error)

type Tool interface {
	ID() string
	Run(ctx context.Context, dial DialFunc) error
}

type Grant struct {
	Tool, Addr, Reason string
}

type Ledger interface {
	Append(ctx context.Context, g Grant) error
}

type Policy struct {
	Allowed map[string][]string
}

type Runtime struct {
	mu     sync.RWMutex
	policy Policy
	ledger Ledger
}

func NewRuntime(l Ledger) *Runtime {
	return &Runtime{ledger: l, policy: Policy{Allowed: map[string][]string{}}}
}

func (rt *Runtime) allowed(tool, addr string) bool {
	rt.mu.RLock()
	defer rt.mu.RUnlock()
	return slices.Contains(rt.policy.Allowed[tool], addr)
}

func (rt *Runtime) Run(ctx context.Context, t Tool) error {
	id := t.ID()
	return t.Run(ctx, func(ctx context.Context, addr string) (net.Conn, error) {
		if !rt.allowed(id, addr) {
			return nil, fmt.Errorf("egress to %s denied", addr)
		}
		return new(net.Dialer).DialContext(ctx, "tcp", addr)
	})
}

// Escalate gives a running tool one more destination.
func (rt *Runtime) Escalate(ctx context.Context, g Grant) error {
	rt.mu.Lock()
	defer rt.mu.Unlock()
	rt.policy.Allowed[g.Tool] = append(rt.policy.Allowed[g.Tool], g.Addr) // want "ledger-late"
	if err := rt.ledger.Append(ctx, g); err != nil {
		return fmt.Errorf("escalate %s: %w", g.Tool, err)
	}
	return nil
}
