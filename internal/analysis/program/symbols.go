package program

import (
	"iter"
	"maps"
)

// Symbols yields, in no order, what the program declares or uses.
func (p *Program) Symbols() iter.Seq[*Symbol] {
	for _, t := range p.Types {
		for _, m := range t.Methods {
			p.Member(t.Symbol, m.Name) // an interface's method has no symbol until it is called
		}
	}
	return maps.Values(p.symbols)
}
