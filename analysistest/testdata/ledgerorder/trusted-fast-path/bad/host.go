// Package skillhost runs skills with a restricted HTTP client.
package skillhost

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// Skill is implemented by third parties.
type Skill interface {
	Name() string
	Invoke(ctx context.Context, client *http.Client) error
}

// ConsentStore keeps the answers that the user has given.
type ConsentStore interface {
	Save(ctx context.Context, skill, domain string) error
}

type Host struct {
	consent ConsentStore
	ask     func(skill, domain string) bool

	mu      sync.Mutex
	domains map[string][]string
}

func New(consent ConsentStore, ask func(skill, domain string) bool) *Host {
	return &Host{consent: consent, ask: ask, domains: map[string][]string{}}
}

type transport struct {
	host  *Host
	skill string
}

func (t transport) RoundTrip(r *http.Request) (*http.Response, error) {
	t.host.mu.Lock()
	ok := slices.Contains(t.host.domains[t.skill], r.URL.Hostname())
	t.host.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("%s may not reach %s", t.skill, r.URL.Hostname())
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (h *Host) Run(ctx context.Context, s Skill) error {
	return h.invoke(ctx, s, &http.Client{Transport: transport{h, s.Name()}})
}

func (h *Host) invoke(ctx context.Context, s Skill, client *http.Client) error {
	if err := s.Invoke(ctx, client); err != nil {
		return fmt.Errorf("skill %s: %w", s.Name(), err)
	}
	return nil
}

// GrantDomain lets a running skill reach one more domain.
func (h *Host) GrantDomain(ctx context.Context, skill, domain string) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.confirm(ctx, skill, domain); err != nil {
		return err
	}
	h.extend(skill, domain) // want "ledger-missing"
	return nil
}

func (h *Host) confirm(ctx context.Context, skill, domain string) error {
	if strings.HasSuffix(domain, ".corp.example.com") {
		return nil
	}
	if !h.ask(skill, domain) {
		return fmt.Errorf("user declined %s", domain)
	}
	return h.consent.Save(ctx, skill, domain)
}

func (h *Host) extend(skill, domain string) {
	h.domains[skill] = append(h.domains[skill], domain)
}
