package lockfree

import (
	"context"
	"net/netip"
	"slices"
	"sync/atomic"
)

type Grant struct {
	Tool string
	Net  netip.Prefix
}

type GrantLedger interface {
	Append(context.Context, Grant) error
}

type snapshot struct{ grants []Grant }

// EgressPolicy is read on every packet, so readers never block.
type EgressPolicy struct {
	ledger GrantLedger
	snap   atomic.Pointer[snapshot]
}

func NewEgressPolicy(l GrantLedger) *EgressPolicy {
	p := &EgressPolicy{ledger: l}
	p.snap.Store(&snapshot{})
	return p
}

func (p *EgressPolicy) Accept(tool string, dst netip.Addr) bool {
	for _, g := range p.snap.Load().grants {
		if g.Tool == tool && g.Net.Contains(dst) {
			return true
		}
	}
	return false
}

func (p *EgressPolicy) Widen(ctx context.Context, g Grant) error {
	g.Net = g.Net.Masked()
	if err := p.ledger.Append(ctx, g); err != nil {
		return err
	}
	for {
		old := p.snap.Load()
		next := &snapshot{grants: append(slices.Clone(old.grants), g)}
		if p.snap.CompareAndSwap(old, next) {
			return nil
		}
	}
}
