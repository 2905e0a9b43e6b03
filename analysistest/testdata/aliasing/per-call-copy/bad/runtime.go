// Package runner checks each call, and then tells the tool the limits so that it can apply them to redirects.
package runner

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
)

type Tool interface {
	Run(ctx context.Context, url string) error
}

type Limits struct{ AllowedPrefixes []string }

type limitsKey struct{}

func LimitsOf(ctx context.Context) Limits {
	l, _ := ctx.Value(limitsKey{}).(Limits)
	return l
}

func urlAllowed(url string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(url, p) })
}

type Gate struct{ prefixes []string }

func NewGate(prefixes []string) *Gate { return &Gate{slices.Clone(prefixes)} }

func (g *Gate) Call(ctx context.Context, t Tool, url string) error {
	if !urlAllowed(url, g.prefixes) {
		return errors.New("denied")
	}
	ctx = context.WithValue(ctx, limitsKey{}, Limits{g.prefixes}) // want "policy-shared"
	return t.Run(ctx, url)
}

// Getter is the built-in tool. It reads the limits of its own call in order to obey them.
type Getter struct{}

func (Getter) Run(ctx context.Context, url string) error {
	limits := LimitsOf(ctx)
	client := http.Client{CheckRedirect: func(r *http.Request, _ []*http.Request) error {
		if !urlAllowed(r.URL.String(), limits.AllowedPrefixes) {
			return errors.New("redirect denied")
		}
		return nil
	}}
	_, err := client.Get(url)
	return err
}

func Get(ctx context.Context, g *Gate, url string) error { return g.Call(ctx, Getter{}, url) }
