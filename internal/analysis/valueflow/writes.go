package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Place is memory as one function sees it: a path below a variable, parameter or result.
type Place struct {
	Root     *program.Value
	Path     *Path
	Indirect bool // the path goes through a reference that was loaded on the way
}

// IsLocal reports whether the place lies within an object that its function allocates.
func (p Place) IsLocal() bool { return p.Root.Op == ir.Alloc && !p.Indirect }

// A Write stores to a place, by an instruction or by a modelled library call.
type Write struct {
	Place
	At      *program.Value
	Value   *program.Value // nil if the call itself makes the data
	Below   *Path          // the part of Value that is stored
	Derived bool           // Value is only what the stored data is computed from
	Row     *model.Row

	target *program.Value  // the address or container that it is made through
	step   *program.Symbol // into that container
}

// A passing gives a callee a reference into a place.
type passing struct {
	call  *program.Value
	param *program.Value
	path  *Path
}

// PlaceOf returns the place that an address or a reference leads to.
func (g *Graph) PlaceOf(v *program.Value) Place {
	var place Place
	for steps := 0; steps < 64; steps++ { // a variable may be assigned from itself
		switch v.Op {
		case ir.Field:
			place.Path = g.Prepend(v.Symbol, place.Path)
		case ir.Index, ir.Element:
			place.Path = g.Prepend(program.Elem, place.Path)
			place.Indirect = place.Indirect || v.Mode&ir.Address == 0
		case ir.Load:
			if held := v.Plain(); held != v && v.Args[0].Op != ir.Global && v.Type.Kind != ir.Struct && v.Type.Kind != ir.Array {
				v = held
				continue
			}
			place.Indirect = place.Indirect || v.Type.Kind != ir.Struct
		case ir.Copy, ir.Box, ir.Assert:
		case ir.Extract:
			if v.Int() != 0 || v.Args[0].IsCall() && loadedFrom(v.Args[0]) == nil {
				return g.rooted(place, v)
			}
		case ir.Call:
			from := loadedFrom(v)
			if from == nil {
				return g.rooted(place, v)
			}
			if from.Elem {
				place.Path = g.Prepend(program.Elem, place.Path)
			}
			v, place.Indirect = v.Operand(*from), true
			continue
		default:
			return g.rooted(place, v)
		}
		v = v.Args[0]
	}
	return g.rooted(place, v)
}

func (g *Graph) rooted(place Place, root *program.Value) Place {
	place.Root = g.canonical(root.Binding())
	return place
}

// canonical makes one value stand for a package-level variable, which each function names anew.
func (g *Graph) canonical(v *program.Value) *program.Value {
	if v.Op != ir.Global {
		return v
	}
	if g.globals[v.Symbol] == nil {
		g.globals[v.Symbol] = v
	}
	return g.globals[v.Symbol]
}

// loadedFrom returns the operand that a library call merely hands back, as atomic.Pointer.Load does.
func loadedFrom(call *program.Value) *model.Operand {
	if call.Op != ir.Call || call.IsBuiltin("append") {
		return nil
	}
	for _, row := range call.Symbol.Rows {
		for i, f := range row.Same {
			if f.To == (model.Operand{Kind: model.Result}) && len(row.When) == 0 && call.Operand(f.From) != nil {
				return &row.Same[i].From
			}
		}
	}
	return nil
}

// WritesTo returns the writes whose place has the root v.
func (g *Graph) WritesTo(v *program.Value) []*Write { return g.at.Get(g.canonical(v)) }

// WritesOf returns the writes whose place has field as its last.
func (g *Graph) WritesOf(field *program.Symbol) []*Write { return g.byField[field] }

// Settings returns the writes to the fields of libraries that have an effect.
func (g *Graph) Settings(effect model.Effect) []*Write { return g.settings[effect] }

// WritesBy returns the writes that an instruction makes.
func (g *Graph) WritesBy(v *program.Value) []*Write { return g.byInstr.Get(v) }

// Elements returns the values of a slice literal or of variadic arguments, in order.
func (g *Graph) Elements(v *program.Value) (elements []*program.Value, ok bool) {
	if v.IsZero() {
		return nil, true
	}
	place := g.PlaceOf(v)
	if !place.IsLocal() || place.Path != nil || place.Root.Type.Deref().Kind != ir.Array {
		return nil, false
	}
	for _, w := range g.at.Get(place.Root) {
		if w.At.Op == ir.Store && w.Path.Len() == 1 {
			elements = append(elements, w.Value)
		}
	}
	return elements, true
}

func (g *Graph) indexWrites(v *program.Value) {
	switch v.Op {
	case ir.Store:
		g.add(&Write{At: v, Value: v.Args[1]}, v.Args[0], nil)
	case ir.Update:
		g.add(&Write{At: v, Value: v.Args[2]}, v.Args[0], program.Elem)
		g.add(&Write{At: v, Value: v.Args[1]}, v.Args[0], program.Key)
	case ir.Send, ir.Select:
		for pair := range slices.Chunk(v.Args, 2) {
			if pair[0] != pair[1] {
				g.add(&Write{At: v, Value: pair[1]}, pair[0], program.Elem)
			}
		}
	}
}

func (g *Graph) add(w *Write, target *program.Value, step *program.Symbol) {
	w.target, w.step = target, step
	if w.Place = g.PlaceOf(target); step != nil {
		w.Path = g.Append(w.Path, step)
	}
	g.Writes = append(g.Writes, w)
	g.at.Set(w.Root, append(g.at.Get(w.Root), w))
	g.byInstr.Set(w.At, append(g.byInstr.Get(w.At), w))
	if last := w.Path.LastField(); last != nil {
		g.byField[last.Head] = append(g.byField[last.Head], w)
		for _, row := range last.Head.Rows {
			g.settings[row.Effect] = append(g.settings[row.Effect], w)
		}
	}
}

// indexModelled records what a library call stores through its arguments.
func (g *Graph) indexModelled(call *program.Value, row *model.Row) {
	for i, f := range slices.Concat(row.Same, row.Derived) {
		target := call.Operand(f.To)
		if target == nil || f.To.Kind == model.Result {
			continue
		}
		if row.Effect == model.Write && !g.PlaceOf(target).Root.Type.In(model.Memory) {
			continue // a file or connection gives back other data than it was given
		}
		for _, from := range call.Operands(f.From) {
			w := Write{At: call, Value: from, Derived: i >= len(row.Same), Row: row}
			if f.From.Elem {
				w.Below = g.Prepend(program.Elem, nil)
			}
			switch {
			case f.To.Elem && w.Derived:
				g.addThrough(w, target)
			case f.To.Elem:
				g.add(&w, target, program.Elem)
			default:
				g.add(&w, target, nil)
			}
		}
	}
	out := row.Yields
	if row.Effect == model.PeekMemory {
		out = row.Subject
	}
	if target := call.Operand(out); target != nil && out.Kind == model.Argument {
		if w := (Write{At: call, Derived: true, Row: row}); out.Elem {
			g.addThrough(w, target)
		} else {
			g.add(&w, target, nil)
		}
	}
}

// addThrough records a write through each pointer that a list holds, as fmt.Sscan and readv make.
func (g *Graph) addThrough(w Write, list *program.Value) {
	// The pointers may lie in structs, and those may be copied from one another.
	holders := []*program.Value{g.PlaceOf(list).Root}
	for i := 0; i < len(holders); i++ {
		for _, held := range slices.Clone(g.at.Get(holders[i])) {
			switch {
			case held.At.Op != ir.Store:
			case held.Value.Plain().Type.Kind == ir.Pointer:
				target, each := held.Value.Plain(), w
				if target.Op == ir.Index {
					target = target.Args[0]
				}
				g.add(&each, target, nil)
			case held.Value.Op == ir.Load && held.Value.Type.Kind == ir.Struct:
				if root := g.PlaceOf(held.Value).Root; !slices.Contains(holders, root) {
					holders = append(holders, root)
				}
			}
		}
	}
}

// summarizeChanges finds what each function may write below its parameters, also through its callees.
func (g *Graph) summarizeChanges() {
	var note func(param *program.Value, step *program.Symbol)
	note = func(param *program.Value, step *program.Symbol) {
		if param.Op != ir.Param || g.changes[param][step] {
			return
		}
		if g.changes[param] == nil {
			g.changes[param] = map[*program.Symbol]bool{}
		}
		g.changes[param][step] = true
		for _, call := range param.Func().Callers {
			if arg := call.ArgumentFor(param); arg != nil && !call.IsOpaque() {
				if place := g.PlaceOf(arg); place.Path != nil {
					note(place.Root, place.Path.Head)
				} else {
					note(place.Root, step)
				}
			}
		}
	}
	for _, w := range g.Writes {
		note(w.Root, w.Path.first())
	}
}

// indexPassings records the references that calls pass to a function which writes through them.
func (g *Graph) indexPassings() {
	for call := range g.Values() {
		if !call.IsCall() {
			continue
		}
		for _, callee := range call.Callees() {
			for _, param := range callee.Params {
				g.indexPassing(call, param)
			}
		}
	}
}

func (g *Graph) indexPassing(call, param *program.Value) {
	if t := param.Type; !t.IsReference() && t.Kind != ir.Chan && t.Kind != ir.Interface {
		return
	}
	if arg := call.ArgumentFor(param); arg != nil && arg.Op != ir.Const && g.Changes(param) {
		place := g.PlaceOf(arg)
		g.passed.Set(place.Root, append(g.passed.Get(place.Root), passing{call, param, place.Path}))
	}
}

// isRoot reports whether a function writes below v, itself or through a callee.
func (g *Graph) isRoot(v *program.Value) bool { return g.at.Has(v) || g.passed.Has(v) }

// Changes reports whether a function may write through the parameter.
func (g *Graph) Changes(param *program.Value) bool { return len(g.changes[param]) > 0 }
