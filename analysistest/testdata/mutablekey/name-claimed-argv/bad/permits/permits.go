// Package permits lists the hosts that each kind of command may reach.
package permits

import (
	"slices"
	"strings"
)

type Permit struct {
	Command string
	Hosts   []string
}

func (p Permit) Covers(host string) bool { return slices.Contains(p.Hosts, host) }

type Book []Permit

func (b Book) For(line string) Permit {
	for _, p := range b {
		if strings.HasPrefix(line, p.Command) { // want "key-name"
			return p
		}
	}
	return Permit{}
}
