package reviewed

import (
	"slices"

	"github.com/policylint/policylint/internal/roles/inventory"
)

// moves maps a symbol of the code to the listed one whose place it has taken.
type moves map[inventory.Symbol]inventory.Symbol

// listed returns the symbol under which the file knows one of the code.
func (m moves) listed(s inventory.Symbol) inventory.Symbol {
	if old, ok := m[s]; ok {
		return old
	}
	return s
}

// targets returns the listed symbols that have moved.
func (m moves) targets() map[inventory.Symbol]bool {
	moved := make(map[inventory.Symbol]bool, len(m))
	for _, old := range m {
		moved[old] = true
	}
	return moved
}

// movesTo finds the listed symbols that now lie in another package, with the same name and role.
func (f *File) movesTo(now *File, s Survey) moves {
	type declaration struct{ role, name string }
	before, after := f.Symbols(), now.Symbols()
	arrived := make(map[declaration][]inventory.Symbol)
	for symbol, role := range after {
		if d := (declaration{role, symbol.Name()}); before[symbol] == "" {
			arrived[d] = append(arrived[d], symbol)
		}
	}
	left := make(map[declaration][]inventory.Symbol)
	for symbol, role := range before {
		if d := (declaration{role, symbol.Name()}); !s.Symbols[symbol] {
			left[d] = append(left[d], symbol)
		}
	}
	m := make(moves)
	for d, symbols := range left {
		if len(symbols) == 1 && len(arrived[d]) == 1 {
			m[arrived[d][0]] = symbols[0]
		}
	}
	return m
}

// owner returns the listed writer that a way belongs to. A write that a listed writer
// has handed down to a helper is still that writer's.
func (c *comparison) owner(way inventory.Way) (w Writer, ok bool) {
	if w, ok = c.writers[c.listed(way.Writer.Symbol)]; ok {
		return w, true
	}
	for _, hop := range slices.Backward(way.Chain) {
		w, ok = c.writers[c.listed(hop.Symbol)]
		if ok && slices.Contains(w.Writes, c.target(way)) && !slices.Contains(c.found[hop.Symbol].Writes, way.Target) {
			return w, true
		}
	}
	return Writer{}, false
}

// target returns what a way writes, as the file knows it.
func (c *comparison) target(way inventory.Way) string {
	return string(c.listed(inventory.Symbol(way.Target)))
}
