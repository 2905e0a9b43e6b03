// Package egress applies each tenant's policy to its sandboxes.
package egress

import (
	"slices"

	"golang.org/x/sys/unix"
)

type Policy struct{ Hosts []string }

type Resolver interface {
	TenantOf(*unix.Ucred) (string, error)
}

type Enforcer struct {
	Tenants  Resolver
	Policies map[string]Policy
}

func (e *Enforcer) Allowed(peer *unix.Ucred, host string) bool {
	tenant, err := e.Tenants.TenantOf(peer)
	if err != nil {
		return false
	}
	return slices.Contains(e.Policies[tenant].Hosts, host) // want "key-env"
}
