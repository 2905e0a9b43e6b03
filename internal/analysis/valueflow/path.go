package valueflow

import (
	"iter"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
)

// A Path leads from a value to a part of it. Pointers are followed implicitly.
// Paths are canonical; the nil Path is the value itself.
type Path struct {
	Head *program.Symbol // a field, program.Elem or program.Key
	Rest *Path

	id int32 // positive
}

type pathKey struct {
	head *program.Symbol
	rest *Path
}

// Prepend returns the path that takes one step and then follows rest.
func (g *Graph) Prepend(step *program.Symbol, rest *Path) *Path {
	key := pathKey{step, rest}
	p := g.paths[key]
	if p == nil {
		p = &Path{step, rest, int32(len(g.paths)) + 1}
		g.paths[key] = p
	}
	return p
}

// Join returns the path that follows p and then q.
func (g *Graph) Join(p, q *Path) *Path {
	if p == nil {
		return q
	}
	return g.Prepend(p.Head, g.Join(p.Rest, q))
}

// Append returns the path that follows p and then takes one step.
func (g *Graph) Append(p *Path, step *program.Symbol) *Path { return g.Join(p, g.Prepend(step, nil)) }

// prefix returns the first n steps of p.
func (g *Graph) prefix(p *Path, n int) *Path {
	if p == nil || n == 0 {
		return nil
	}
	return g.Prepend(p.Head, g.prefix(p.Rest, n-1))
}

// Steps yields the steps of p, outermost first.
func (p *Path) Steps() iter.Seq[*program.Symbol] {
	return func(yield func(*program.Symbol) bool) {
		for ; p != nil && yield(p.Head); p = p.Rest {
		}
	}
}

// Fields returns the steps of p that are fields.
func (p *Path) Fields() []*program.Symbol {
	return slices.DeleteFunc(slices.Collect(p.Steps()), func(step *program.Symbol) bool { return !program.IsField(step) })
}

// Len returns the number of steps.
func (p *Path) Len() int {
	n := 0
	for ; p != nil; p = p.Rest {
		n++
	}
	return n
}

// Has reports whether p takes the step.
func (p *Path) Has(step *program.Symbol) bool {
	for p != nil && p.Head != step {
		p = p.Rest
	}
	return p != nil
}

// LastField returns the end of p that starts at its last field, or nil.
func (p *Path) LastField() *Path {
	var last *Path
	for ; p != nil; p = p.Rest {
		if program.IsField(p.Head) {
			last = p
		}
	}
	return last
}

// HasOwnField reports whether p goes through a field that the program itself declares.
func (p *Path) HasOwnField() bool {
	for p != nil && p.Head.Owner == nil {
		p = p.Rest
	}
	return p != nil
}

// Cut returns what is left of p after prefix, if p starts with it.
func (p *Path) Cut(prefix *Path) (rest *Path, ok bool) {
	for ; prefix != nil; p, prefix = p.Rest, prefix.Rest {
		if p == nil || p.Head != prefix.Head {
			return nil, false
		}
	}
	return p, true
}

// Overlaps reports whether one of the paths leads into the other.
func (p *Path) Overlaps(q *Path) bool {
	_, below := p.Cut(q)
	_, above := q.Cut(p)
	return below || above
}

func (p *Path) first() *program.Symbol {
	if p == nil {
		return nil
	}
	return p.Head
}

// String renders p as it would follow an expression, such as ".Rules[i].Hosts".
func (p *Path) String() string {
	var b strings.Builder
	for step := range p.Steps() {
		if program.IsField(step) {
			b.WriteByte('.')
		}
		b.WriteString(step.Base())
	}
	return b.String()
}

// firstOwner returns the struct that p starts in, past any elements of collections, or nil.
func (p *Path) firstOwner() *program.Type {
	for p != nil && p.Head == program.Elem {
		p = p.Rest
	}
	if p == nil {
		return nil
	}
	return p.Head.Owner
}
