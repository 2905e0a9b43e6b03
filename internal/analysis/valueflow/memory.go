package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A cell is a field of any object, and a path below it.
type cell struct {
	field *program.Symbol
	rest  *Path
	all   bool // also what is stored while an object is being built
}

// expandWrites steps to what is stored below a value while it is in hand,
// and reports whether that replaces whatever the value held before.
func (w *walker) expandWrites(s *Step) (replaced bool) {
	root := w.canonical(s.Value)
	var writes []*Write
	for _, write := range w.at[root] {
		if write.Path.Overlaps(s.Path) && !comesAfter(write, s.read) && (root.Op != ir.Global || w.Heap) {
			writes = append(writes, write)
		}
	}
	for _, write := range writes {
		rest, covers := s.Path.Cut(write.Path)
		if covers && isOverwritten(write, writes, s) {
			continue
		}
		via := Same
		if root.Op == ir.Global {
			via = Stored
		}
		followed := w.follow(s, via, write, rest, covers, w.frameOf(write, s))
		isVariable := root.Op == ir.Alloc && !write.Path.Has(Elem) && !write.Derived
		replaced = replaced || covers && followed && (isVariable || overwrites(write, root, s.read))
	}
	if root.Op != ir.Param || s.effects {
		w.expandCallees(s, root)
	}
	return replaced
}

// frameOf returns the frame of a write to the value at s. It may be made by a literal that the value's function runs.
func (w *walker) frameOf(write *Write, s *Step) *program.Frame {
	fn := write.At.Func()
	if f := s.Frame.Of(fn); f != nil || fn.Parent != s.Value.Func() || len(fn.Callers) != 1 {
		return f
	}
	if call := fn.Callers[0]; call.Func() == fn.Parent && len(call.Targets()) > 0 {
		return w.Enter(s.Frame, call, fn)
	}
	return nil
}

// follow steps to what a write stores. If it does not cover the part that is of interest, it lies within it.
func (w *walker) follow(s *Step, via Via, write *Write, rest *Path, covers bool, f *program.Frame) bool {
	if !w.Derive && (!covers || write.Derived || write.Below == nil && isCopied(write.Value.Type, rest)) {
		return false
	}
	next := s.next(via, Ref{write.Value, f, rest})
	next.Write, next.read = write, write.At
	next.Changed, next.Within = next.Changed || !covers, !covers
	if write.Row != nil {
		next.Value = write.At
	}
	w.enqueue(next)
	if w.Control && via != Stored {
		var within *program.Block
		if write.Root.Func() == write.At.Func() {
			within = write.Root.Block
		}
		for c := range choices(write.At.Block, within, write.Value) {
			w.decide(s, f, c)
		}
	}
	return true
}

// isCopied reports whether storing a value of type t makes new memory for the part at path.
func isCopied(t *program.Type, path *Path) bool {
	for ; t != nil && (t.Kind == ir.Struct || t.Kind == ir.Array); path = path.Rest {
		if path == nil {
			return !t.IsLibrary()
		}
		if t = t.Elem; IsField(path.Head) {
			t = path.Head.Type
		}
	}
	return false
}

// expandOutput steps from a library call to what it stores.
func (w *walker) expandOutput(s *Step) {
	switch write := s.Write; {
	case write.Value == nil:
		w.origin(s)
	case write.Derived:
		w.computed(s, write.Value)
	default:
		w.same(s, write.Value, w.Join(write.Below, s.Path))
	}
}

// comesAfter reports whether a write happens only once read has taken its copy.
func comesAfter(write *Write, read *program.Value) bool {
	if read == nil || read.Func() != write.At.Func() || read.Op != ir.Load && !(read.Op == ir.Call && read.IsOpaque()) {
		return false
	}
	loop := write.At.Block.Loop()
	return write.Root.Func() == read.Func() && !write.At.Precedes(read) && (loop == nil || loop.Contains(write.Root.Block))
}

func isOverwritten(write *Write, others []*Write, s *Step) bool {
	// A long literal or a much-assigned variable is no copy being mended, and comparing in pairs would be quadratic.
	if len(others) > 16 || write.Path.Has(Elem) && write.Row == nil && write.At.Block.Loop() == nil {
		return false
	}
	return slices.ContainsFunc(others, func(later *Write) bool {
		_, covers := s.Path.Cut(later.Path)
		deeper := later.Path.Len() > write.Path.Len() || write.Row != nil || !later.Path.Has(Elem)
		return later != write && covers && deeper && overwrites(later, write.At, s.read)
	})
}

// overwrites reports whether a write replaces what earlier left there, before read looks.
// A loop over the elements is taken to reach them all, and a test for nil or length to
// skip only what is empty: that is how deep copies are written.
func overwrites(write *Write, earlier, read *program.Value) bool {
	at := write.At
	if write.Row != nil || at.Op != ir.Store && at.Op != ir.Update || at.Func() != earlier.Func() || !earlier.Dominates(at) {
		return false
	}
	if read == nil || read.Func() != at.Func() || !at.Precedes(read) || read.Dominates(at) {
		return false
	}
	if write.Path.Has(Key) || write.Path.Has(Elem) && (at.Block.Loop() == nil || earlier.Op == ir.Param || earlier.Op == ir.Alloc) {
		return false
	}
	if !write.Path.Has(Elem) && at.Dominates(read) {
		return true
	}
	for _, edge := range at.Block.AllControls() {
		from := edge.From
		isLoopTest := from.Loop() != nil && from.Loop().Header == from
		if earlier.Block.Dominates(from) && !isLoopTest && !skipsOnlyEmpty(edge) {
			return false
		}
	}
	return write.Value.Type.IsReference() || write.Value.Type.Kind == ir.Struct || write.Value.Type.Kind == ir.Interface
}

// skipsOnlyEmpty reports whether an edge is taken whenever something is neither nil nor empty.
func skipsOnlyEmpty(edge program.Edge) bool {
	cond := edge.From.Condition()
	if cond.Op != ir.Binary || !cond.Args[1].IsZero() {
		return false
	}
	return (cond.Args[0].Type.IsReference() || cond.Args[0].IsBuiltin("len")) && edge.True == (cond.Text() != "==")
}

const maxRecordFields = 12

// expandCallees steps into the functions that are given a reference to the value and write through it.
func (w *walker) expandCallees(s *Step, root *program.Value) {
	// What the methods of a large object write is matched by field, or is no sign that lies close by.
	if root.Op == ir.Global || w.isFull() || (w.Radius > 0 || w.Heap && w.Derive) && s.effects && len(root.Type.Deref().Fields) > maxRecordFields {
		return
	}
	for _, p := range w.passed[root] {
		rest, covers := s.Path.Cut(p.path)
		if !covers {
			continue
		}
		changes := w.changes[p.param]
		// All that a callee writes is of interest for a buffer or a record, but not for an object with a life of its own.
		isWhole := w.Derive && rest == nil && len(changes) > 0 && (root.Op == ir.Alloc || s.effects) && len(p.param.Type.Deref().Fields) <= maxRecordFields
		if !changes[nil] && !changes[rest.first()] && !isWhole {
			continue
		}
		if s.read != nil && s.read.Op == ir.Load && s.read.Func() == p.call.Func() && !p.call.Precedes(s.read) && p.call.Block.Loop() == nil {
			continue
		}
		next := s.next(Same, Ref{p.param, w.Enter(s.Frame.Of(p.call.Func()), p.call, p.param.Func()), rest})
		next.effects, next.read = true, nil
		w.enqueue(next)
	}
}

// expandCell steps to what the rest of the program stores in a field.
func (w *walker) expandCell(s *Step, c cell) {
	if w.cells[c] {
		return
	}
	if w.cells == nil {
		w.cells = map[cell]bool{}
	}
	w.cells[c] = true
	for _, write := range w.byField[c.field] {
		below := write.Path.LastField().Rest
		if write.IsLocal() && (!c.all || w.isCopy(write, c.field)) || !below.Overlaps(c.rest) {
			continue
		}
		rest, covers := c.rest.Cut(below)
		w.follow(s, Stored, write, rest, covers, nil)
	}
}

// isCopy reports whether a write builds an object from the same field of another.
// Where nothing shows which object is meant, the original is the better guess.
func (g *Graph) isCopy(write *Write, field *program.Symbol) bool {
	copies, known := g.copies[write]
	if !known {
		copies = slices.ContainsFunc(write.At.Func().Values, func(v *program.Value) bool {
			if v.Op != ir.Field || v.Symbol != field {
				return false
			}
			isRead := v.Mode&ir.Address == 0 || len(v.Users()) > 0 && v.Users()[0].Op == ir.Load
			return isRead && g.PlaceOf(v).Root != write.Root && v.Precedes(write.At)
		})
		g.copies[write] = copies
	}
	return copies
}

// expandSends steps to the messages that may arrive on a channel by way of another reference to it.
func (w *walker) expandSends(s *Step) {
	t := s.Value.Type
	if t.Kind != ir.Chan || s.Path.first() != Elem {
		return
	}
	for _, write := range w.sends[t.Elem] {
		// A channel of a common type is taken to stay within its package.
		related := t.Elem.Name() != "" && !t.Elem.IsLibrary() || write.At.Func().Pkg == s.Value.Func().Pkg
		if related && (write.Root.Op != ir.Alloc || write.Path.Len() > 1) {
			w.follow(s, Same, write, s.Path.Rest, true, nil)
		}
	}
}
