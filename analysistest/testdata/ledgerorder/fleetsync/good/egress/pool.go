package egress

import (
	"slices"
	"sync"
)

// Pool holds the rules that its proxy workers copy whenever they are poked.
type Pool struct {
	mu      sync.RWMutex
	hosts   []string
	workers []chan chan struct{}
}

func (p *Pool) Allowed(host string) bool {
	p.mu.RLock()
	defer p.mu.RUnlock()
	return slices.Contains(p.hosts, host)
}

// Join registers a worker, which closes each channel it receives once it has dropped its cached verdicts.
func (p *Pool) Join() <-chan chan struct{} {
	p.mu.Lock()
	defer p.mu.Unlock()
	c := make(chan chan struct{})
	p.workers = append(p.workers, c)
	return c
}

func (p *Pool) Install(host string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hosts = append(p.hosts, host)
}

// Barrier returns when every worker has acknowledged the current rules.
func (p *Pool) Barrier() {
	p.mu.RLock()
	ws := slices.Clone(p.workers)
	p.mu.RUnlock()
	for _, w := range ws {
		ack := make(chan struct{})
		w <- ack
		<-ack
	}
}
