// Package planner lets tools try out rule changes before proposing them.
package planner

import (
	"fmt"
	"net"
	"sort"
)

type EgressRules struct {
	Hosts map[string]bool
}

func newRules(hosts []string) *EgressRules {
	r := &EgressRules{Hosts: make(map[string]bool)}
	for _, h := range hosts {
		r.Hosts[h] = true
	}
	return r
}

type Tool interface {
	Plan(draft *EgressRules)
	Apply(dial func(host string) (net.Conn, error)) error
}

type Planner struct {
	seed []string
	live *EgressRules
}

func New(hosts []string) *Planner {
	return &Planner{seed: hosts, live: newRules(hosts)}
}

func (p *Planner) dial(host string) (net.Conn, error) {
	if !p.live.Hosts[host] {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Wishlist returns the hosts that t would like, for an operator to read.
func (p *Planner) Wishlist(t Tool) []string {
	draft := newRules(p.seed)
	t.Plan(draft)
	var wanted []string
	for h := range draft.Hosts {
		wanted = append(wanted, h)
	}
	sort.Strings(wanted)
	return wanted
}

func (p *Planner) Apply(t Tool) error {
	return t.Apply(p.dial)
}
