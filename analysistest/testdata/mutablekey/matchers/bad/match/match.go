// Package match has the conditions that a rule can be built from.
package match

import (
	"regexp"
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

type Program struct{ Pattern *regexp.Regexp }

func (p Program) Holds(f Flow) bool {
	return p.Pattern.MatchString(f.Command) // want "key-name"
}
