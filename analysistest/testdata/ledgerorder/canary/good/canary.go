// Package canary rolls out sandbox rules and backs out if the workload turns unhealthy.
package canary

import (
	"context"
	"errors"
	"net/netip"
	"sync/atomic"
)

type Rules struct {
	Workload string
	CIDRs    []netip.Prefix
}

type Changelog interface {
	Append(ctx context.Context, r *Rules) error
}

type change struct {
	rules *Rules
	reply chan error
}

type SandboxRollout struct {
	live    atomic.Pointer[Rules]
	changes chan change
	book    Changelog
	healthy func(context.Context) bool
}

func Start(ctx context.Context, first *Rules, book Changelog, healthy func(context.Context) bool) *SandboxRollout {
	s := &SandboxRollout{changes: make(chan change), book: book, healthy: healthy}
	s.live.Store(first)
	go func() {
		for c := range s.changes {
			c.reply <- s.try(ctx, c.rules)
		}
	}()
	return s
}

func (s *SandboxRollout) Admits(ip netip.Addr) bool {
	for _, p := range s.live.Load().CIDRs {
		if p.Contains(ip) {
			return true
		}
	}
	return false
}

func (s *SandboxRollout) try(ctx context.Context, next *Rules) error {
	previous := s.live.Load()
	if err := s.book.Append(ctx, next); err != nil {
		return err
	}
	s.live.Store(next)
	if !s.healthy(ctx) {
		s.live.Store(previous)
		return errors.New("workload unhealthy; rolled back")
	}
	return nil
}

func (s *SandboxRollout) Propose(r *Rules) error {
	c := change{rules: r, reply: make(chan error, 1)}
	s.changes <- c
	return <-c.reply
}
