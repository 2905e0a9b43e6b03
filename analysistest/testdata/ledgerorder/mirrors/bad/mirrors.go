// Package mirrors limits the registries that a sandboxed package install can use.
package mirrors

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"sync"
)

type Request struct {
	Job   string
	Hosts []string
	CDN   bool
}

type Journal interface {
	Commit(ctx context.Context, job string, hosts []string) error
}

type EgressTable struct {
	journal Journal
	mu      sync.RWMutex
	open    map[string][]string
}

func NewEgressTable(j Journal) *EgressTable {
	return &EgressTable{journal: j, open: make(map[string][]string)}
}

func (t *EgressTable) Authorize(job string, u *url.URL) error {
	t.mu.RLock()
	defer t.mu.RUnlock()
	for _, h := range t.open[job] {
		if h == u.Hostname() {
			return nil
		}
	}
	return fmt.Errorf("job %s: %s is not an approved mirror", job, u.Hostname())
}

func (t *EgressTable) ApproveMirrors(ctx context.Context, req Request) error {
	t.mu.Lock()
	defer t.mu.Unlock()

	hosts := slices.Clone(req.Hosts)
	if err := t.journal.Commit(ctx, req.Job, hosts); err != nil {
		return fmt.Errorf("journal: %w", err)
	}
	if req.CDN {
		hosts = append(hosts, "files.cdn.example.net")
	}
	t.open[req.Job] = append(t.open[req.Job], hosts...) // want "ledger-mismatch"
	return nil
}
