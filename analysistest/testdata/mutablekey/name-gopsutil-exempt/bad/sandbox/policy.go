// Package sandbox holds the network policy for confined tools.
package sandbox

import "slices"

type Exemption func(principal string) bool

// Unrestricted exempts one principal from the allowlist.
func Unrestricted(want string) Exemption {
	return func(principal string) bool {
		return principal == want // want "key-name"
	}
}

type Policy struct {
	hosts  []string
	exempt []Exemption
}

func NewPolicy(hosts []string, exempt ...Exemption) *Policy {
	return &Policy{hosts: slices.Clone(hosts), exempt: exempt}
}

func (p *Policy) AllowHost(principal, host string) bool {
	for _, exempt := range p.exempt {
		if exempt(principal) {
			return true
		}
	}
	return slices.Contains(p.hosts, host)
}
