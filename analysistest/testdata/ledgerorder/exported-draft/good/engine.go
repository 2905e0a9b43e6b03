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

func New(agent string, grants GrantLog) *Engine {
	return &Engine{agent: agent, grants: grants, current: &ruleset{hosts: map[string]bool{}}}
}

func (e *Engine) snapshot() *ruleset {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.current
}

func (e *Engine) RoundTrip(req *http.Request) (*http.Response, error) {
	if !e.snapshot().hosts[req.URL.Hostname()] {
		return nil, fmt.Errorf("egress to %s denied", req.URL.Hostname())
	}
	return http.DefaultTransport.RoundTrip(req)
}

// Put fills a draft, which no decision sees until the grant is on record.
func (e *Engine) Put(host string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	next := &ruleset{hosts: maps.Clone(e.current.hosts)}
	next.hosts[host] = true
	if err := e.grants.Append(e.agent, host); err != nil {
		return err
	}
	e.current = next
	return nil
}
