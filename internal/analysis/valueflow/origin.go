package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Origins returns where the memory or descriptors that refs stand for are made, anywhere in the program.
func (g *Graph) Origins(refs ...Ref) []*Step {
	return g.OriginsBy(Query{Heap: true, Ascend: true}, refs...)
}

// nearRadius is far more than the way from any one object to where it is used.
const nearRadius = 3000

// NearOrigins is Origins for a file, connection or table. It gives up on a value, such as
// the writer of a helper with a thousand callers, that stands for no object in particular.
func (g *Graph) NearOrigins(ref Ref) []*Step {
	if ref.Value.Plain().Type.In(model.File) {
		return g.Origins(ref) // one file, however many use it
	}
	return g.OriginsBy(Query{Heap: true, Ascend: true, Radius: nearRadius}, ref)
}

// localRadius bounds the search of LocalOrigins, apart from its way up the call stack.
const localRadius = 1000

// LocalOrigins returns where the memory that ref stands for is made, or comes in, within the call stack of ref.
func (g *Graph) LocalOrigins(ref Ref) []*Step {
	const stepsPerCall = 4
	radius := localRadius
	if ref.Frame != nil {
		radius += stepsPerCall * ref.Frame.Depth
	}
	return g.OriginsBy(Query{Radius: radius}, ref)
}

// OriginsBy returns the origins that a query reaches.
func (g *Graph) OriginsBy(q Query, refs ...Ref) []*Step {
	var origins []*Step
	q.Origin = func(s *Step) { origins = append(origins, s) }
	g.Slice(q, refs...)
	return origins
}

// MayBeSame reports whether two origins may be the same memory.
func (g *Graph) MayBeSame(a, b *Step) bool {
	switch x, y := g.canonical(a.Value), g.canonical(b.Value); {
	case x.Op == ir.Const || y.Op == ir.Const:
		return false
	case x == y:
		return a.Path == b.Path && a.Frame.Agrees(b.Frame)
	case x.Op != ir.Param || y.Op != ir.Param:
		return false
	case a.Path == nil && b.Path == nil:
		return x.Type == y.Type && x.Type.Name() != "" && !x.Type.IsLibrary() && (x.IsReceiver() || y.IsReceiver())
	case a.Path.Len() < b.Path.Len():
		a, b = b, a
	}
	// Both come from out of sight. They are alike if the longer path ends in the shorter,
	// and no store in the program says what its first field holds.
	if b.Path == nil {
		last := a.Path.LastField()
		if last == nil || last.Rest != nil || last.Head.Type == nil || b.Value.Type.Name() == "" {
			return false
		}
		return last.Head.Type.Deref() == b.Value.Type.Deref() && g.isUnset(a.Path)
	}
	return program.IsField(b.Path.Head) && a.Path.EndsWith(b.Path) && (a.Path == b.Path || g.isUnset(a.Path))
}

func (g *Graph) isUnset(p *Path) bool {
	return !slices.ContainsFunc(g.byField[p.Head], func(w *Write) bool { return w.Path.LastField().Rest == nil })
}

// Common returns a pair of origins, one from each list, that may be the same memory.
func (g *Graph) Common(as, bs []*Step) (a, b *Step) {
	for _, a := range as {
		for _, b := range bs {
			if g.MayBeSame(a, b) {
				return a, b
			}
		}
	}
	return nil, nil
}

// Overlap reports whether the lists have an origin in common.
func (g *Graph) Overlap(as, bs []*Step) bool {
	a, _ := g.Common(as, bs)
	return a != nil
}
