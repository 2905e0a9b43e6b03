// Package egress has a setter. Only one that takes the lock is meant to run beside the decisions.
package egress

import (
	"net/http"
	"sync"
)

type Filter struct {
	mu    sync.Mutex
	hosts map[string]bool
}

func (f *Filter) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if !f.hosts[r.URL.Hostname()] {
		http.Error(w, "egress denied", http.StatusForbidden)
	}
}

type Tool interface{ Run() }

func (f *Filter) Put(host string) {
	f.hosts[host] = true
}
