package egress

import (
	"context"
	"slices"
)

type Tool interface{ Run(ctx context.Context) }

type Scope struct{ AllowedHosts []string }

func (s *Scope) Allows(host string) bool { return slices.Contains(s.AllowedHosts, host) }

type key struct{}

func FromContext(ctx context.Context) *Scope { return lookup(ctx) }

func lookup(ctx context.Context) *Scope {
	s, _ := ctx.Value(key{}).(*Scope)
	return s
}

func (s *Scope) Call(ctx context.Context, t Tool) {
	t.Run(context.WithValue(ctx, key{}, s)) // want "policy-shared"
}
