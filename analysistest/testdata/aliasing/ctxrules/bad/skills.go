// Package skills executes assistant skills with restricted networking.
package skills

import (
	"context"
	"errors"
	"net"
	"time"
)

var ErrBlocked = errors.New("skills: destination blocked")

type Perimeter struct {
	Endpoints map[string]bool `json:"endpoints"`
}

type perimeterKey struct{}

// PerimeterFrom tells a skill which endpoints are worth trying.
func PerimeterFrom(ctx context.Context) *Perimeter {
	p, _ := ctx.Value(perimeterKey{}).(*Perimeter)
	return p
}

type DialFunc func(ctx context.Context, addr string) (net.Conn, error)

type Skill func(ctx context.Context, dial DialFunc, prompt string) (string, error)

type Executor struct {
	perimeter *Perimeter
	budget    time.Duration
}

func NewExecutor(budget time.Duration, endpoints ...string) *Executor {
	p := &Perimeter{Endpoints: map[string]bool{}}
	for _, e := range endpoints {
		p.Endpoints[e] = true
	}
	return &Executor{perimeter: p, budget: budget}
}

func (e *Executor) dial(ctx context.Context, addr string) (net.Conn, error) {
	if !e.perimeter.Endpoints[addr] {
		return nil, ErrBlocked
	}
	var d net.Dialer
	return d.DialContext(ctx, "tcp", addr)
}

func (e *Executor) Execute(ctx context.Context, skill Skill, prompt string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, e.budget)
	defer cancel()
	ctx = context.WithValue(ctx, perimeterKey{}, e.perimeter) // want "policy-shared"
	return skill(ctx, e.dial, prompt)
}
