package why

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A Place is a declaration, or one line of a function.
type Place struct {
	Symbol inventory.Symbol
	Pos    ir.Position // of the declaration
	Line   int         // 0 for the whole of it

	last int                  // the last line of the declaration that has an instruction
	uses map[ir.Position]bool // other lines that stand for it, such as those that use a field; Explain finds them
}

// Places returns the declarations of a program.
func Places(p *program.Program) (places []*Place) {
	last := make(map[*program.Symbol]int)
	for v := range p.Values() {
		if fn := v.Func().Outermost(); v.HasPos() && v.Op != ir.Global {
			last[fn.Symbol] = max(last[fn.Symbol], v.Pos().Line)
		}
	}
	for s := range p.Symbols() {
		if symbol := declared.SymbolOf(s); symbol != "" && s.Pkg != nil && s.Pos.Line != 0 {
			places = append(places, &Place{Symbol: symbol, Pos: s.Pos, last: max(last[s], s.Pos.Line)})
		}
	}
	slices.SortFunc(places, func(a, b *Place) int { return a.Pos.Compare(b.Pos) })
	return places
}

// IsNamed reports whether the symbol of the place ends in name, such as "Allows", "Guard.Allows" or "(*egress.Guard).Allows".
func (at *Place) IsNamed(name string) bool {
	symbol, name := "/"+string(at.Symbol), string(inventory.Plain(name))
	return strings.HasSuffix(symbol, "."+name) || strings.HasSuffix(symbol, "/"+name)
}

// Spans reports whether the declaration holds the line of pos.
func (at *Place) Spans(pos ir.Position) bool { return at.Pos.Covers(pos, at.last) }

// Touches reports whether a finding, or a step of its trace, lies in the declaration or at a use of it.
func (at *Place) Touches(f finding.Finding) bool {
	isHere := func(pos ir.Position) bool { return at.Spans(pos) || at.holds(pos) }
	return isHere(f.Pos) || slices.ContainsFunc(f.Trace, func(s finding.Step) bool { return isHere(s.Pos) })
}

func (at *Place) holds(pos ir.Position) bool {
	if at.uses[pos.WholeLine()] {
		return true
	}
	return at.Spans(pos) && (at.Line == 0 || pos.Line == at.Line)
}

// isFlawed reports whether a confident finding lies on the place, or passes it.
func (at *Place) isFlawed(f finding.Finding) bool {
	passes := slices.ContainsFunc(f.Trace, func(s finding.Step) bool { return at.holds(s.Pos) })
	return f.Confidence == finding.ConfidenceHigh && (at.holds(f.Pos) || passes)
}

// code is a place in one linked program.
type code struct {
	symbol *program.Symbol
	fn     *program.Func    // nil for a type, a field or a variable
	focus  []*program.Value // the instructions of the line, or else of the function and its literals
	isLine bool
}

func (at *Place) in(p *program.Program) (c code) {
	for s := range p.Symbols() {
		if s.Pos == at.Pos && declared.SymbolOf(s) == at.Symbol {
			c.symbol, c.fn = s, s.Func
		}
	}
	var all []*program.Value
	at.uses = make(map[ir.Position]bool)
	for v := range p.Values() {
		if c.fn == nil && c.declares(v.Symbol) {
			at.uses[v.Pos().WholeLine()] = v.HasPos()
		}
		if v.Func().Outermost() != c.fn || v.Block == nil {
			continue
		}
		all = append(all, v)
		if v.HasPos() && v.Pos().Line == at.Line {
			c.focus = append(c.focus, v)
		}
	}
	c.isLine = c.focus != nil
	if !c.isLine {
		c.focus = all
	}
	return c
}

// declares reports whether s, which may be nil, is the symbol of the place or a field of it.
func (c code) declares(s *program.Symbol) bool {
	if s == nil {
		return false
	}
	return s == c.symbol || s.Owner != nil && s.Owner.Symbol == c.symbol
}

// holds reports whether fn is the function of the place, or a literal in it.
func (c code) holds(fn *program.Func) bool { return fn.Outermost() == c.fn }
