// Package allowlist holds the hosts that tools may reach.
package allowlist

import (
	"slices"
	"sync"
)

// A List is a set of hosts, safe for concurrent use.
type List struct {
	mu    sync.RWMutex
	hosts []string
}

// New returns a list that holds a copy of hosts.
func New(hosts []string) *List {
	return &List{hosts: slices.Clone(hosts)}
}

// Contains reports whether host is on the list.
func (l *List) Contains(host string) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return slices.Contains(l.hosts, host)
}

// Hosts returns the hosts on the list.
func (l *List) Hosts() []string {
	l.mu.RLock()
	defer l.mu.RUnlock()
	return l.hosts
}

// Add puts host on the list.
func (l *List) Add(host string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hosts = append(l.hosts, host)
}
