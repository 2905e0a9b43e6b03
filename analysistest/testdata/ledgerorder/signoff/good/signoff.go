// Package signoff handles change requests for a notebook sandbox.
package signoff

import (
	"context"
	"encoding/json"
	"net/http"
	"net/netip"
	"slices"
	"sync"
)

type Change struct {
	Notebook  string
	Subnets   []netip.Prefix
	Reviewers []string
}

type Register interface {
	Enter(ctx context.Context, notebook string, reviewers []string, subnet netip.Prefix) error
}

type SandboxNet struct {
	reg   Register
	mu    sync.Mutex
	reach map[string][]netip.Prefix
}

func NewSandboxNet(reg Register) *SandboxNet {
	return &SandboxNet{reg: reg, reach: map[string][]netip.Prefix{}}
}

// Reachable is asked by the userspace network stack for each new flow.
func (s *SandboxNet) Reachable(notebook string, dst netip.Addr) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(s.reach[notebook], func(p netip.Prefix) bool { return p.Contains(dst) })
}

func (s *SandboxNet) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var c Change
	if err := json.NewDecoder(r.Body).Decode(&c); err != nil {
		http.Error(w, "bad change", http.StatusBadRequest)
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, p := range c.Subnets {
		if err := s.reg.Enter(r.Context(), c.Notebook, c.Reviewers, p); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
	}
	for _, p := range c.Subnets {
		s.reach[c.Notebook] = append(s.reach[c.Notebook], p)
	}
	w.WriteHeader(http.StatusNoContent)
}
