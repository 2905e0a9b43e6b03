// Package runtime has a flaw that only the facts of its import reveal.
package runtime

import "example.com/runtime/egress"

func Invoke(g *egress.Guard, t egress.Tool) {
	t.Run(g.Hosts()) // want `\(policy-shared\)$`
}
