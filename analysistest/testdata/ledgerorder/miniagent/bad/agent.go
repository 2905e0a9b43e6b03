// Package miniagent is a compact agent runtime.
package miniagent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"
)

type Tool func(ctx context.Context, connect func(host string) error) error

type Grant struct {
	Tool, Host string
	At         time.Time
}

type GrantLedger struct{ entries []Grant }

func (l *GrantLedger) Append(g Grant) error {
	if len(l.entries) >= 10000 {
		return errors.New("ledger is full")
	}
	l.entries = append(l.entries, g)
	return nil
}

type EgressPolicy struct{ hosts map[string][]string }

func (p *EgressPolicy) allows(tool, host string) bool { return slices.Contains(p.hosts[tool], host) }

type Runtime struct {
	mu     sync.Mutex
	policy EgressPolicy
	ledger GrantLedger
}

func New() *Runtime { return &Runtime{policy: EgressPolicy{hosts: map[string][]string{}}} }

func (r *Runtime) Exec(ctx context.Context, name string, t Tool) error {
	return t(ctx, func(host string) error {
		r.mu.Lock()
		defer r.mu.Unlock()
		if !r.policy.allows(name, host) {
			return fmt.Errorf("%s: denied", host)
		}
		return nil
	})
}

func (r *Runtime) Grant(tool, host string) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := r.ledger.Append(Grant{Tool: tool, Host: host, At: time.Now()}); err != nil {
		return err
	}
	r.policy.hosts[tool] = append(r.policy.hosts[tool], host) // want "ledger-volatile"
	return nil
}
