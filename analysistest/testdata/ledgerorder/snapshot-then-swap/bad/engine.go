// Package egress decides which hosts a sandboxed agent may call.
package egress

import (
	"fmt"
	"maps"
	"net/http"
	"sync"
)

type GrantLog interface {
	Append(agent, host string) error
}

type ruleset struct {
	hosts map[string]bool
}

type Engine struct {
	agent  string
	grants GrantLog

	mu      sync.RWMutex
	current *ruleset
}

func NewEngine(agent string, grants GrantLog) *Engine {
	return &Engine{agent: agent, grants: grants, current: &ruleset{hosts: map[string]bool{}}}
}

func (e *Engine) snapshot() *ruleset {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.current
}

func (e *Engine) RoundTrip(r *http.Request) (*http.Response, error) {
	if !e.snapshot().hosts[r.URL.Hostname()] {
		return nil, fmt.Errorf("egress to %s denied", r.URL.Hostname())
	}
	return http.DefaultTransport.RoundTrip(r)
}

// AllowHost may be called from any goroutine.
func (e *Engine) AllowHost(host string) error {
	next := &ruleset{hosts: maps.Clone(e.snapshot().hosts)}
	next.hosts[host] = true
	if err := e.grants.Append(e.agent, host); err != nil {
		return err
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	e.current = next // want "swap-race"
	return nil
}
