// Package toolrun executes tool calls for one conversation.
package toolrun

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
)

// Scope describes who a call runs for and where it may connect.
type Scope struct {
	Tenant  string
	Domains []string
}

type scopeKey struct{}

// ScopeFrom returns the scope of the current tool call, or nil.
func ScopeFrom(ctx context.Context) *Scope {
	s, _ := ctx.Value(scopeKey{}).(*Scope)
	return s
}

// Tool is the interface that integrations implement.
type Tool interface {
	Execute(ctx context.Context, rt http.RoundTripper, args []byte) ([]byte, error)
}

var ErrEgressDenied = errors.New("egress denied")

type egressTransport struct {
	scope *Scope
	next  http.RoundTripper
}

func (t egressTransport) RoundTrip(req *http.Request) (*http.Response, error) {
	host := req.URL.Hostname()
	for _, d := range t.scope.Domains {
		if host == d || strings.HasSuffix(host, "."+d) {
			return t.next.RoundTrip(req)
		}
	}
	return nil, ErrEgressDenied
}

type Executor struct {
	scope     *Scope
	transport http.RoundTripper
}

func NewExecutor(tenant string, domains []string) *Executor {
	s := &Scope{Tenant: tenant, Domains: slices.Clone(domains)}
	return &Executor{scope: s, transport: egressTransport{scope: s, next: http.DefaultTransport}}
}

func (e *Executor) prepare(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx = context.WithValue(ctx, scopeKey{}, e.scope) // want "policy-shared"
	return context.WithCancel(ctx)
}

// Invoke runs one call to completion.
func (e *Executor) Invoke(ctx context.Context, t Tool, args []byte) ([]byte, error) {
	ctx, cancel := e.prepare(ctx)
	defer cancel()
	return t.Execute(ctx, e.transport, args)
}
