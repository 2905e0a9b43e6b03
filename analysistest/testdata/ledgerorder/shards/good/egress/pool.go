// Package egress filters connections on several worker goroutines.
package egress

import (
	"sync"
)

type Pool struct {
	hosts   sync.Map
	workers []chan chan struct{}
}

func (p *Pool) Spawn(conns <-chan string, verdicts chan<- bool) {
	ctl := make(chan chan struct{})
	p.workers = append(p.workers, ctl)
	go func() {
		for {
			select {
			case host := <-conns:
				verdicts <- p.permitted(host)
			case ack := <-ctl:
				close(ack)
			}
		}
	}()
}

func (p *Pool) permitted(host string) bool {
	_, ok := p.hosts.Load(host)
	return ok
}

func (p *Pool) Add(host string) { p.hosts.Store(host, struct{}{}) }

// AwaitWorkers returns once every worker has acknowledged the current rules.
func (p *Pool) AwaitWorkers() {
	for _, ctl := range p.workers {
		ack := make(chan struct{})
		ctl <- ack
		<-ack
	}
}
