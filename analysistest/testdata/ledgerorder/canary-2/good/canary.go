package canary

import (
	"context"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
)

type Ruleset struct {
	Tool string
	Nets []netip.Prefix
}

// Archive is the control plane's record of every ruleset put in force.
type Archive interface {
	Store(ctx context.Context, r *Ruleset) error
}

type SandboxNet struct {
	archive Archive
	healthy func(context.Context) error
	rollout sync.Mutex
	live    atomic.Pointer[Ruleset]
}

func New(a Archive, healthy func(context.Context) error) *SandboxNet {
	s := &SandboxNet{archive: a, healthy: healthy}
	s.live.Store(&Ruleset{})
	return s
}

func (s *SandboxNet) CanReach(ip netip.Addr) bool {
	for _, n := range s.live.Load().Nets {
		if n.Contains(ip) {
			return true
		}
	}
	return false
}

func (s *SandboxNet) ApproveRuleset(ctx context.Context, next *Ruleset) error {
	s.rollout.Lock()
	defer s.rollout.Unlock()
	if err := s.archive.Store(ctx, next); err != nil {
		return fmt.Errorf("archive: %w", err)
	}
	previous := s.live.Load()
	s.live.Store(next)
	if err := s.healthy(ctx); err != nil {
		s.live.Store(previous)
		return fmt.Errorf("rolled back: %w", err)
	}
	return nil
}
