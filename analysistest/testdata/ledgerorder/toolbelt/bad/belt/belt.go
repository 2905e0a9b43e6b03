package belt

import (
	"context"
	"fmt"
	"net/http"
	"sync"

	"example.com/corpus/ledgerorder/toolbelt/bad/audit"
)

type Tool interface {
	Name() string
	Call(ctx context.Context, c *http.Client) error
}

type pair struct{ tool, domain string }

type Belt struct {
	ledger  *audit.Ledger
	mu      sync.RWMutex
	allowed map[pair]bool
}

func New(l *audit.Ledger) *Belt { return &Belt{ledger: l, allowed: map[pair]bool{}} }

type transport struct {
	b    *Belt
	tool string
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	t.b.mu.RLock()
	ok := t.b.allowed[pair{t.tool, r.URL.Hostname()}]
	t.b.mu.RUnlock()
	if !ok {
		return nil, fmt.Errorf("%s may not reach %s", t.tool, r.URL.Host)
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (b *Belt) Use(ctx context.Context, t Tool) error {
	return t.Call(ctx, &http.Client{Transport: transport{b, t.Name()}})
}

func (b *Belt) GrantDomain(ctx context.Context, tool, domain, actor string) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.ledger.Record(ctx, audit.Event{Tool: tool, Domain: domain, Actor: actor}); err != nil {
		return err
	}
	b.allowed[pair{tool, domain}] = true // want "ledger-missing"
	return nil
}
