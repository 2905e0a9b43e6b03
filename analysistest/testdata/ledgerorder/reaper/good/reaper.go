// Package reaper expires egress leases and applies threat-feed blocks.
package reaper

import (
	"context"
	"maps"
	"net/http"
	"sync"
	"time"
)

type EgressLeases struct {
	mu      sync.Mutex
	allowed map[string]time.Time
	denied  map[string]bool
}

func New(initial map[string]time.Time) *EgressLeases {
	return &EgressLeases{allowed: maps.Clone(initial), denied: map[string]bool{}}
}

func (e *EgressLeases) Permit(host string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.denied[host] {
		return false
	}
	_, ok := e.allowed[host]
	return ok
}

func (e *EgressLeases) Watch(ctx context.Context, feed <-chan string) {
	tick := time.NewTicker(time.Minute)
	defer tick.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case host := <-feed:
			e.mu.Lock()
			e.denied[host] = true
			e.mu.Unlock()
		case now := <-tick.C:
			e.mu.Lock()
			maps.DeleteFunc(e.allowed, func(_ string, until time.Time) bool { return now.After(until) })
			e.mu.Unlock()
		}
	}
}

func (e *EgressLeases) Mount(mux *http.ServeMux) {
	mux.HandleFunc("DELETE /leases/{host}", func(_ http.ResponseWriter, r *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.allowed, r.PathValue("host"))
	})
	mux.HandleFunc("POST /quarantine", func(http.ResponseWriter, *http.Request) {
		e.mu.Lock()
		defer e.mu.Unlock()
		clear(e.allowed)
	})
}
