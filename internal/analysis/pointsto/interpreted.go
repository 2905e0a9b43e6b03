package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// maxBoxes is from how many places a recursive interface may be made and still have its objects told apart.
const maxBoxes = 500

// An interpreter holds the types of which there is one object each. They are those behind a much-made interface
// that some of them hold in turn, as the values and the syntax of a script do:
//
//	type List struct{ Items []Value }
//
// Any such object reaches any variable of the interface. Telling them apart would gain nothing, and take cubic time.
type interpreter struct {
	types   map[*program.Type]bool // the interfaces, and the structs behind them
	objects memo.Map[merged, *Location]
}

type merged struct {
	kind Kind
	typ  *program.Type
}

func findInterpreter(p *program.Program) *interpreter {
	boxed := map[*program.Type][]*program.Type{} // by interface, once for each place
	for v := range p.Values() {
		if v.Op == ir.Box && v.Type.Symbol != nil && !v.Type.IsLibrary() {
			boxed[v.Type] = append(boxed[v.Type], v.Args[0].Type.Deref())
		}
	}
	in := &interpreter{types: map[*program.Type]bool{}}
	for iface, types := range boxed {
		holds := func(t *program.Type) bool {
			return slices.ContainsFunc(t.Fields, func(f *program.Symbol) bool { return f.Type.Innermost() == iface })
		}
		if len(types) <= maxBoxes || !slices.ContainsFunc(types, holds) {
			continue
		}
		in.types[iface] = true
		for _, t := range types {
			in.types[t] = t.Kind == ir.Struct
		}
	}
	return in
}

// merges reports whether t is one of the structs, or a collection of them or of their interface.
func (in *interpreter) merges(t *program.Type) bool {
	if len(in.types) == 0 {
		return false
	}
	return in.types[t.Innermost()] && (t.Kind == ir.Struct || t.IsCollection())
}

// objectFor returns a new object, unless its type has just one of that kind.
func (a *Analysis) objectFor(kind Kind, site *program.Value, in *instance, t *program.Type) *Location {
	isMerged := a.interpreter.merges(t) || kind == External && a.interpreter.types[t]
	if !isMerged {
		return a.newObject(kind, site, in, t)
	}
	return a.interpreter.objects.Get(merged{kind, t}, func() *Location { return a.newObject(kind, site, in, t) })
}

// newBox returns an interface value that holds from.
func (a *Analysis) newBox(site *program.Value, in *instance, from operand) *Location {
	create := func() *Location {
		l := a.newObject(box, site, in, from.typ)
		a.boxes[from.typ.Deref()] = append(a.boxes[from.typ.Deref()], l)
		return l
	}
	if !a.interpreter.merges(from.typ.Deref()) {
		l := create()
		l.content = from.node
		return l
	}
	l := a.interpreter.objects.Get(merged{box, from.typ}, create)
	a.flow(from.node, a.contentOf(l))
	return l
}
