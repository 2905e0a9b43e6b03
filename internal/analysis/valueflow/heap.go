package valueflow

import (
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// PointsTo returns the locations that ref may refer to. With a path, they are those
// that the reference at its end refers to or, if it ends in no reference, its own.
func (g *Graph) PointsTo(ref Ref) pointsto.Set { return g.Follow(g.pointees(ref), ref.Path) }

// Follow is PointsTo for a path that starts at some locations.
func (g *Graph) Follow(set pointsto.Set, path *Path) pointsto.Set {
	for step := range path.Steps() {
		var next []pointsto.Set
		for _, l := range set {
			if part := g.Pointers.Select(l, step); part != nil {
				next = append(next, g.ValueAt(part))
			}
		}
		set = pointsto.Union(next...)
	}
	return set
}

// ValueAt returns the locations that the reference in l refers to, or l itself if it holds no reference.
func (g *Graph) ValueAt(l *pointsto.Location) pointsto.Set {
	if content := g.Pointers.Content(l); len(content) > 0 || l.Type != nil && refers(l.Type) {
		return content
	}
	return pointsto.Set{l}
}

func (g *Graph) pointees(ref Ref) pointsto.Set { return g.sharedPointees(ref).Set }

func (g *Graph) sharedPointees(ref Ref) *pointsto.Interned {
	if ref.Frame != nil && !g.Pointers.VariesByCaller(ref.Value) {
		ref.Frame = nil
	}
	return g.sets.Get([2]int32{ref.Value.ID(), ref.Frame.ID()}, func() *pointsto.Interned { return g.Pointers.Intern(g.Pointers.PointsTo(ref.Value, ref.Frame)) })
}

// objectsAt returns what the value at a step refers to. Behind a store, where slices fan out, it heeds only the innermost call.
func (g *Graph) objectsAt(s *Step) *pointsto.Interned {
	ref := s.Ref
	if f := ref.Frame; s.Distant && f != nil && f.Caller != nil {
		ref.Frame = g.Enter(nil, f.Call, f.Callee)
	}
	return g.sharedPointees(ref)
}

// refers reports whether a value of type t stands for memory that lies elsewhere.
func refers(t *program.Type) bool {
	return t.IsReference() || t.Kind == ir.Chan || t.Kind == ir.Interface || t.Kind == ir.Signature
}

// Written returns the locations that a write may change when its function runs in frame f.
func (g *Graph) Written(w *Write, f *program.Frame) pointsto.Set {
	targets := g.Pointers.PointsTo(w.target, f)
	if w.step == nil {
		return targets
	}
	var parts pointsto.Set
	for _, l := range targets {
		if part := g.Pointers.Select(l, w.step); part != nil {
			parts = append(parts, part)
		}
	}
	return pointsto.Union(parts)
}

// Stores returns the writes to l that are made through some reference to its object. They leave out
// those by which its own function fills a new object, and those that name a package-level variable.
func (g *Graph) Stores(l *pointsto.Location) []*Write {
	if byTarget := g.byTarget.Get(g.indexTargets); int(l.ID()) < len(byTarget) {
		return byTarget[l.ID()]
	}
	return nil // only a query has mentioned l
}

func (g *Graph) indexTargets() [][]*Write {
	byTarget := make([][]*Write, g.Pointers.NumLocations())
	for _, w := range g.Writes {
		if w.IsLocal() || w.Root.Op == ir.Global && !w.Indirect {
			continue
		}
		targets := g.Written(w, nil) // which may add locations
		byTarget = append(byTarget, make([][]*Write, g.Pointers.NumLocations()-len(byTarget))...)
		for _, l := range targets {
			byTarget[l.ID()] = append(byTarget[l.ID()], w)
		}
	}
	return byTarget
}

// expandHeap steps to the locations whose content is of interest at s.
// What arrives on a channel counts as in hand, so every query follows it.
func (w *slicer) expandHeap(s *Step) {
	t := s.Value.Type
	if !w.Heap && t.Kind != ir.Chan || !refers(t) {
		return
	}
	if s.Path != nil || s.loaded || w.derives(s) && t.IsCollection() {
		w.visitSet(s, w.objectsAt(s))
	}
}

// visitSet steps to the path of s below each of some locations. Many references
// have the same large set, so a set is a node: n of them and m locations make n+m edges.
func (w *slicer) visitSet(s *Step, set *pointsto.Interned) {
	switch locations := set.Set; len(locations) {
	case 0:
	case 1:
		w.visitLocation(s, locations[0], s.Path)
	default:
		next := s.atCell(locations[0], s.Path)
		next.cells = set
		w.enqueue(next)
	}
}

// visitLocation steps to the path below l, and to the structs around l that are stored whole.
func (w *slicer) visitLocation(s *Step, l *pointsto.Location, path *Path) {
	if path != nil && lacks(l.Type, path.Head) {
		return
	}
	w.enqueue(s.atCell(l, path))
	for l.Parent != nil && path.Len() < maxPath && !(program.IsField(l.Step) && path.Has(l.Step)) {
		if l, path = l.Parent, w.Prepend(l.Step, path); len(w.Stores(l)) > 0 {
			w.enqueue(s.atCell(l, path))
		}
	}
}

// atCell prepares the step from s to what is stored at the path below l.
func (s *Step) atCell(l *pointsto.Location, path *Path) Step {
	next := s.next(Same, Ref{s.Value, s.Frame, path})
	next.cell, next.Within = l, s.cell != nil && s.Within
	return next
}

// expandCell steps to what is stored in a location, and on along the path.
func (w *slicer) expandCell(s *Step) {
	if s.cells != nil {
		for _, l := range s.cells.Set {
			w.visitLocation(s, l, s.Path)
		}
		return
	}
	l := s.cell
	for _, write := range w.Stores(l) {
		via := Stored
		if write.At.Op == ir.Send || write.At.Op == ir.Select {
			via = Same
		}
		for _, f := range w.framesWriting(write, l) {
			w.follow(s, via, write, s.Path, !s.Within, f)
		}
	}
	if s.Path != nil {
		if part := l.Part(s.Path.Head); part != nil {
			w.enqueue(s.atCell(part, s.Path.Rest))
		}
		if w.Heap {
			w.visitSet(s, w.contents.Get(l, func() *pointsto.Interned { return w.Pointers.Intern(w.Pointers.Pointees(l)) }))
		}
		return
	}
	if w.derives(s) && w.Heap {
		for _, part := range l.Parts() {
			// An object of unknown type stands for all that it is asserted to be, and a collection is none of those structs.
			if program.IsField(part.Step) && l.Type != nil && l.Type.Kind == ir.Interface {
				continue
			}
			within := s.next(Same, s.Ref)
			within.cell, within.Within, within.Changed = part, true, true
			w.enqueue(within)
		}
	}
}

// framesWriting returns the call stacks in which a setter writes to l, and not to another object. It returns the nil frame if all do.
func (w *slicer) framesWriting(write *Write, l *pointsto.Location) []*program.Frame {
	anyFrame := []*program.Frame{nil}
	if write.Root.Op != ir.Param || write.Root.Func() != write.At.Func() || w.edge != nil {
		return anyFrame
	}
	setter := w.setters.Get(write, func() setter { return w.newSetter(write) })
	if frames := setter.frames[l]; len(frames) > 0 && len(frames) < setter.stacks {
		return frames
	}
	return anyFrame
}

// A setter is a write through a parameter, with the call stacks in which it reaches each of its targets.
type setter struct {
	frames map[*pointsto.Location][]*program.Frame
	stacks int
}

func (g *Graph) newSetter(write *Write) setter {
	if len(g.Written(write, nil)) < 2 {
		return setter{}
	}
	stacks := g.stacksPassing(write.Root, map[*program.Func]bool{})
	s := setter{map[*pointsto.Location][]*program.Frame{}, len(stacks)}
	for _, f := range stacks {
		for _, target := range g.Written(write, f) {
			s.frames[target] = append(s.frames[target], f)
		}
	}
	return s
}

// stacksPassing returns call stacks that cover all calls of a parameter's function. Each goes up
// for as long as callers hand on a parameter of their own, but through no function a second time.
func (g *Graph) stacksPassing(param *program.Value, seen map[*program.Func]bool) (stacks []*program.Frame) {
	fn := param.Func()
	seen[fn] = true
	for _, call := range fn.Callers {
		var outer []*program.Frame
		if arg := call.ArgumentFor(param); arg != nil && arg.Op == ir.Param && !call.IsOpaque() && !seen[arg.Func()] {
			outer = g.stacksPassing(arg, seen)
		}
		if len(outer) == 0 {
			outer = []*program.Frame{nil}
		}
		for _, f := range outer {
			stacks = append(stacks, g.Enter(f, call, fn))
		}
	}
	return stacks
}

// hasLeftHand reports whether the object that a step is after is better found by
// points-to than by following its reference: from every caller, or through memory.
func (w *slicer) hasLeftHand(s *Step) bool {
	v := s.Value
	if !w.Heap || s.Path == nil || s.final || !refers(v.Type) || w.isFilledOutOfSight(v) {
		return false
	}
	switch v.Op {
	case ir.Param:
		return s.Frame == nil && w.Ascend && len(w.objectsAt(s).Set) > 0
	case ir.Load, ir.Index, ir.Element, ir.Assert:
		return (s.Distant || w.edge != nil) && v.Mode&ir.Address == 0 && len(w.objectsAt(s).Set) > 0
	}
	return false
}

// isFilledOutOfSight reports whether v is loaded from a field that the program never sets.
// Such a field says more of its content than the object does, so a slice must pass it.
func (g *Graph) isFilledOutOfSight(v *program.Value) bool {
	return v.Op == ir.Load && v.Args[0].Op == ir.Field && len(g.byField[v.Args[0].Symbol]) == 0
}

// expandObjects steps from a reference straight to where its objects are made.
func (w *slicer) expandObjects(s *Step) {
	for _, l := range w.objectsAt(s).Set {
		w.expandObject(s, l, s.Path)
	}
	if w.Keys || w.Control {
		base := s.next(Same, s.With(s.Value))
		base.Base = true
		w.enqueue(base)
	}
}

func (w *slicer) expandObject(s *Step, l *pointsto.Location, path *Path) {
	if path != nil && lacks(l.Type, path.Head) {
		return
	}
	o := l.Object
	for ; l.Parent != nil; l = l.Parent {
		if o.Kind == pointsto.External && program.IsField(l.Step) && path.Has(l.Step) {
			return // the shorter way round the recursive type has led to the same origin
		}
		path = w.Prepend(l.Step, path)
	}
	if path.Len() > maxPath {
		path = path.LastField()
	}
	if o.Holder != nil {
		if o.Site.IsCall() {
			w.visitLocation(s, o.Holder, path)
		}
		w.expandObject(s, o.Holder, path)
		return
	}
	if o.Kind == pointsto.Function {
		return
	}
	next := s.next(Same, Ref{o.Site, w.Pointers.FrameOf(o), path})
	if here := s.Frame.Of(o.Site.Func()); next.Frame == nil && !s.Distant && here != nil {
		next.Frame, next.in = here, s.in.of(here)
	}
	next.read, next.final = nil, true
	w.enqueue(next)
}
