package policy

import (
	"strings"
)

type Egress struct {
	Hosts map[string]bool
}

func Parse(text string) *Egress {
	e := &Egress{Hosts: map[string]bool{}}
	for _, h := range strings.Fields(text) {
		e.Hosts[h] = true
	}
	return e
}

func (e *Egress) Allows(host string) bool { return e.Hosts[host] }
