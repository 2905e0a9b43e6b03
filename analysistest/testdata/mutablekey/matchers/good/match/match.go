// Package match has the conditions that a rule can be built from.
package match

import (
	"strings"
)

type Flow struct {
	Command string
	Owner   uint32
	Host    string
}

type Condition interface{ Holds(Flow) bool }

type Domain string

func (d Domain) Holds(f Flow) bool { return strings.HasSuffix("."+f.Host, "."+string(d)) }

type Account struct{ ID uint32 }

func (a Account) Holds(f Flow) bool {
	return a.ID == f.Owner
}
