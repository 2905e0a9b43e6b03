// Package egress picks a script's hosts by what a library says of its process.
package egress

import (
	"slices"

	"github.com/elastic/go-sysinfo/types"
)

// Guard holds the hosts of each script or user.
type Guard struct{ Hosts map[string][]string }

// Allows reports whether a process may reach a host.
func (g *Guard) Allows(p types.Process, host string) bool {
	info, err := p.Info()
	if err != nil || len(info.Args) < 2 {
		return false
	}
	return slices.Contains(g.Hosts[info.Args[1]], host) // want key-name
}
