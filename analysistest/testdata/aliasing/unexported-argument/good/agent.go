// Package agent keeps the list of a preset that the tool passes in, but cannot get at.
package agent

import (
	"errors"
	"net"
	"slices"
	"sync"
)

type Preset struct{ hosts []string }

type Tool interface {
	Run(use func(*Preset))
}

type EgressPolicy struct {
	mu      sync.Mutex
	allowed []string
	record  func([]string) error
}

func (p *EgressPolicy) Dial(host string) (net.Conn, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !slices.Contains(p.allowed, host) {
		return nil, errors.New("egress denied")
	}
	return net.Dial("tcp", host+":443")
}

func (p *EgressPolicy) Run(tool Tool) {
	tool.Run(func(preset *Preset) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.record(preset.hosts) == nil {
			p.allowed = preset.hosts
		}
	})
}
