// Package catalog knows which hosts the common package managers need.
package catalog

import "slices"

var known = map[string][]string{
	"cargo": {"crates.example.org"},
	"npm":   {"npm.example.org"},
	"pip":   {"pypi.example.org", "files.example.org"},
}

type Egress struct{ hosts []string }

func For(command string) Egress { return Egress{hosts: known[command]} }

func (e Egress) Allows(host string) bool { return slices.Contains(e.hosts, host) }
