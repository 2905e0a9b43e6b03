package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// expandWrites steps to what is stored below a value while it is in hand,
// and reports whether that replaces whatever the value held before.
func (w *slicer) expandWrites(s *Step) (replaced bool) {
	root := w.canonical(s.Value)
	if !w.isRoot(root) {
		return false
	}
	var writes []*Write
	for _, write := range w.at.Get(root) {
		if write.Path.Overlaps(s.Path) && !comesAfter(write, s.read) && (root.Op != ir.Global || w.Heap) {
			writes = append(writes, write)
		}
	}
	for _, write := range writes {
		rest, covers := s.Path.Cut(write.Path)
		if covers && w.isOverwritten(write, writes, s) {
			continue
		}
		via := Same
		if root.Op == ir.Global {
			via = Stored
		}
		followed := w.followInHand(s, via, write, rest, covers)
		isVariable := root.Op == ir.Alloc && !write.Path.Has(program.Elem) && !write.Derived
		replaced = replaced || covers && followed && (isVariable || overwrites(write, root, s.read) && !w.isRewritten(write))
	}
	if root.Op != ir.Param || s.effects {
		w.expandCallees(s, root)
	}
	return replaced
}

// followInHand follows a write to the value at s. It may be made by a literal that the value's function runs.
func (w *slicer) followInHand(s *Step, via Via, write *Write, rest *Path, covers bool) bool {
	fn := write.At.Func()
	f := s.Frame.Of(fn)
	if f == nil && fn.Parent == s.Value.Func() && len(fn.Callers) == 1 && !s.Frame.Has(fn.Callers[0]) {
		if call := fn.Callers[0]; call.Func() == fn.Parent && len(call.Targets()) > 0 {
			f = w.Enter(s.Frame, call, fn)
		}
	}
	return w.follow(s, via, write, rest, covers, f)
}

// follow steps to what a write stores. If it does not cover the part that is of interest, it lies within it.
func (w *slicer) follow(s *Step, via Via, write *Write, rest *Path, covers bool, f *program.Frame) bool {
	if !w.derives(s) && (!covers || write.Derived || write.Below == nil && isCopied(write.Value.Type, rest)) {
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
		if t = t.Elem; program.IsField(path.Head) {
			t = path.Head.Type
		}
	}
	return false
}

// expandOutput steps from a library call to what it stores.
func (w *slicer) expandOutput(s *Step) {
	switch write := s.Write; {
	case write.Value == nil:
		w.origin(s)
	case write.Derived:
		w.computed(s, write.Value)
	default:
		w.same(s, write.Value, w.below(write, s.Path))
	}
}

// below returns the path from the value of a write to a part of what it stores.
func (g *Graph) below(write *Write, part *Path) *Path {
	if write.Below == nil {
		return part
	}
	return g.intoElement(write.Value.Type, write.Below.Head, part)
}

// comesAfter reports whether a write happens only once read has taken its copy.
func comesAfter(write *Write, read *program.Value) bool {
	if write.Root.Op == ir.Global {
		return false // the next call reads it
	}
	if read == nil || read.Func() != write.At.Func() || read.Op != ir.Load && !(read.Op == ir.Call && read.IsOpaque()) {
		return false
	}
	loop := write.At.Block.Loop()
	return write.Root.Func() == read.Func() && !write.At.Precedes(read) && (loop == nil || loop.Contains(write.Root.Block))
}

func (w *slicer) isOverwritten(write *Write, others []*Write, s *Step) bool {
	if write.Path.Has(program.Elem) && write.Row == nil && write.At.Block.Loop() == nil {
		return false // it sets one element among many
	}
	return slices.ContainsFunc(others, func(later *Write) bool {
		_, covers := s.Path.Cut(later.Path)
		deeper := later.Path.Len() > write.Path.Len() || write.Row != nil || !later.Path.Has(program.Elem)
		if later == write || !covers || !deeper || storesPointee(later, write) {
			return false
		}
		return overwrites(later, write.At, s.read) && !w.isRewritten(later)
	})
}

// storesPointee reports whether later is *p = x where earlier is p = y. Paths do not tell the two apart.
func storesPointee(later, earlier *Write) bool {
	if later.Path != earlier.Path || later.Row != nil || earlier.Row != nil {
		return false
	}
	return later.target.Type != earlier.target.Type && later.Indirect
}

// isRewritten reports whether what a write stores through a reference may be replaced
// by the function that made the object. Only the way to its allocation leads to such a store.
func (w *slicer) isRewritten(write *Write) bool {
	if !w.Heap || write.IsLocal() {
		return false
	}
	for _, l := range w.Written(write, nil) {
		site := l.Object.Site
		for _, other := range w.at.Get(site) {
			inLiteral := other.At.Func() != site.Func()
			if other.IsLocal() && (inLiteral || other.At.Func() == write.At.Func() && write.At.Precedes(other.At)) {
				return true
			}
		}
	}
	return false
}

// isReplacedAfter reports whether a reference may be replaced once it has been loaded. What is then read through it is the old object.
func (g *Graph) isReplacedAfter(load *program.Value) bool {
	if !g.dependsOnReader(load) {
		return false
	}
	place := g.PlaceOf(load.Args[0])
	return slices.ContainsFunc(g.at.Get(place.Root), func(write *Write) bool {
		_, covers := place.Path.Cut(write.Path)
		return covers && write.At.Func() == load.Func() && load.Precedes(write.At)
	})
}

// dependsOnReader reports whether it can matter when v is read, because it lies in something that its function writes.
func (g *Graph) dependsOnReader(v *program.Value) bool {
	for {
		if g.isRoot(g.canonical(v)) {
			return true
		}
		switch v.Op {
		case ir.Field, ir.Index, ir.Element, ir.Load, ir.Copy, ir.Box, ir.Assert, ir.Extract:
			v = v.Args[0]
		default:
			return v.Op == ir.Phi && !v.Type.IsBasic()
		}
	}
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
	if write.Path.Has(program.Key) || write.Path.Has(program.Elem) && (at.Block.Loop() == nil || earlier.Op == ir.Param || earlier.Op == ir.Alloc) {
		return false
	}
	if !write.Path.Has(program.Elem) && at.Dominates(read) {
		return true
	}
	if !at.AlwaysFollows(earlier) {
		return false
	}
	return write.Value.Type.IsReference() || write.Value.Type.Kind == ir.Struct || write.Value.Type.Kind == ir.Interface
}

// expandCallees steps into the functions that are given a reference to the value and write through it.
func (w *slicer) expandCallees(s *Step, root *program.Value) {
	if root.Op == ir.Global {
		return
	}
	for _, p := range w.passed.Get(root) {
		rest, covers := s.Path.Cut(p.path)
		if !covers {
			continue
		}
		changes := w.changes[p.param]
		isWhole := w.derives(s) && rest == nil && (root.Op == ir.Alloc || s.effects)
		if !changes[nil] && !changes[rest.first()] && !isWhole {
			continue
		}
		if isReadBefore(s.read, p.call) {
			continue
		}
		next := s.next(Same, Ref{Value: p.param, Path: rest})
		next.effects, next.read = true, nil
		if w.enter(&next, s, Ref{Value: p.call, Frame: s.Frame.Of(p.call.Func())}, p.param.Func(), -1-int(p.param.Int())) {
			w.enqueue(next)
		}
	}
}

// isReadBefore reports whether a load has taken its copy before a call can run.
func isReadBefore(read, call *program.Value) bool {
	if read == nil || read.Op != ir.Load || read.Func() != call.Func() {
		return false
	}
	return !call.Precedes(read) && call.Block.Loop() == nil
}
