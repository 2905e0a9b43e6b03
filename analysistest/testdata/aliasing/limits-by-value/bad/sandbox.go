// Package sandbox runs skills with a deadline and a restricted dialer.
package sandbox

import (
	"context"
	"fmt"
	"net"
	"time"
)

// Limits bounds what one skill run may do.
type Limits struct {
	Timeout   time.Duration
	Reachable map[string]bool
}

// Invocation is everything a skill needs for one run.
type Invocation struct {
	Prompt string
	Limits Limits
	Dial   func(ctx context.Context, addr string) (net.Conn, error)
}

// Skill is a unit of work supplied by a marketplace author.
type Skill func(ctx context.Context, inv Invocation) (string, error)

type Box struct {
	limits Limits
	dialer net.Dialer
}

func New(timeout time.Duration, hosts ...string) *Box {
	b := &Box{limits: Limits{Timeout: timeout, Reachable: map[string]bool{}}}
	for _, h := range hosts {
		b.limits.Reachable[h] = true
	}
	return b
}

func (b *Box) dial(ctx context.Context, addr string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(addr)
	if err != nil {
		return nil, err
	}
	if !b.limits.Reachable[host] {
		return nil, fmt.Errorf("sandbox: %s is blocked", host)
	}
	return b.dialer.DialContext(ctx, "tcp", addr)
}

// Run executes skill, shortening its timeout to what is left of ctx.
func (b *Box) Run(ctx context.Context, skill Skill, prompt string) (string, error) {
	limits := b.limits
	if deadline, ok := ctx.Deadline(); ok {
		limits.Timeout = min(limits.Timeout, time.Until(deadline))
	}
	ctx, cancel := context.WithTimeout(ctx, limits.Timeout)
	defer cancel()
	return skill(ctx, Invocation{Prompt: prompt, Limits: limits, Dial: b.dial}) // want "policy-shared"
}
