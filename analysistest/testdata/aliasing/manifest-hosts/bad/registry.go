// Package registry admits tools and enforces the egress they were admitted with.
package registry

import (
	"fmt"
	"net"
	"slices"
)

// Manifest is what a tool says about itself.
type Manifest struct {
	Name  string
	Hosts []string
}

type Tool interface {
	Manifest() Manifest
	Run(dial func(host, port string) (net.Conn, error)) error
}

// Policy maps a tool's name to the hosts it may reach.
type Policy struct {
	allowed map[string][]string
}

func (p *Policy) Allows(tool, host string) bool {
	return slices.Contains(p.allowed[tool], host)
}

type Registry struct {
	policy Policy
	tools  map[string]Tool
	review func(tool, host string) bool
}

func New(review func(tool, host string) bool) *Registry {
	return &Registry{policy: Policy{allowed: map[string][]string{}}, tools: map[string]Tool{}, review: review}
}

// Register admits t if the operator accepts every host it asks for.
func (r *Registry) Register(t Tool) error {
	m := t.Manifest()
	hosts := m.Hosts
	for _, h := range hosts {
		if !r.review(m.Name, h) {
			return fmt.Errorf("%s: operator declined %s", m.Name, h)
		}
	}
	r.policy.allowed[m.Name] = hosts // want "policy-borrowed"
	r.tools[m.Name] = t
	return nil
}

func (r *Registry) Run(name string) error {
	t, ok := r.tools[name]
	if !ok {
		return fmt.Errorf("unknown tool %q", name)
	}
	return t.Run(func(host, port string) (net.Conn, error) {
		if !r.policy.Allows(name, host) {
			return nil, fmt.Errorf("egress to %s denied", host)
		}
		return net.Dial("tcp", net.JoinHostPort(host, port))
	})
}
