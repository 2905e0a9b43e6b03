package program

import (
	"slices"
)

// A blockShape holds what is known of a block's place in its function. It is computed on demand.
type blockShape struct {
	idom        *Block
	pre         int // numbering of the dominator tree; 0 if the block cannot run
	order       int // in reverse postorder
	post        int
	loop        *Loop
	controls    []Edge
	allControls []Edge
	reaches     []bool
}

// An Edge is one way out of a branch.
type Edge struct {
	From *Block
	True bool
}

// To returns the block that the edge leads to.
func (e Edge) To() *Block {
	if e.True {
		return e.From.Succs[0]
	}
	return e.From.Succs[1]
}

// Other returns the other way out of the same branch.
func (e Edge) Other() Edge { return Edge{e.From, !e.True} }

func (b *Block) analyzed() *blockShape {
	if fn := b.Func; !fn.hasShapes {
		fn.hasShapes = true
		fn.findDominators()
		fn.findLoops()
	}
	return b.shape
}

// controlled is analyzed with control dependence, which far fewer functions are asked for.
func (b *Block) controlled() *blockShape {
	shape := b.analyzed()
	if fn := b.Func; !fn.hasControls {
		fn.hasControls = true
		fn.findControls()
	}
	return shape
}

// Dominates reports whether every path to c passes through b.
func (b *Block) Dominates(c *Block) bool {
	x, y := b.analyzed(), c.analyzed()
	return b.Func == c.Func && x.pre != 0 && x.pre <= y.pre && y.post <= x.post
}

// Order ranks b after the blocks that can precede it, loops aside.
func (b *Block) Order() int { return b.analyzed().order }

// Dominator returns the nearest other block that dominates b, or nil.
func (b *Block) Dominator() *Block { return b.analyzed().idom }

// Loop returns the innermost loop around b, or nil.
func (b *Block) Loop() *Loop { return b.analyzed().loop }

// Controls returns the edges that directly decide whether b runs.
func (b *Block) Controls() []Edge { return b.controlled().controls }

// AllControls returns the edges that decide whether b runs, the direct ones first.
func (b *Block) AllControls() []Edge {
	if shape := b.controlled(); shape.allControls != nil || len(shape.controls) == 0 {
		return shape.allControls
	}
	edges := slices.Clone(b.Controls())
	seen := make([]bool, len(b.Func.Blocks))
	seen[b.Index] = true
	for i := 0; i < len(edges); i++ {
		if from := edges[i].From; !seen[from.Index] {
			seen[from.Index] = true
			edges = append(edges, from.Controls()...)
		}
	}
	b.shape.allControls = slices.Clip(edges)
	return b.shape.allControls
}

// Next returns the successors of b within one turn of any open loop.
func (b *Block) Next() []*Block {
	closesTurn := func(s *Block) bool {
		l := s.Loop()
		return l != nil && l.Header == s && l.Open && s.Dominates(b)
	}
	if !slices.ContainsFunc(b.Succs, closesTurn) {
		return b.Succs
	}
	return slices.DeleteFunc(slices.Clone(b.Succs), closesTurn)
}

// Reaches reports whether c is b, or can follow it within one turn of any open loop.
func (b *Block) Reaches(c *Block) bool {
	shape := b.analyzed()
	if shape.reaches == nil {
		shape.reaches = make([]bool, len(b.Func.Blocks))
		for _, reached := range postorder(b, (*Block).Next) {
			shape.reaches[reached.Index] = true
		}
	}
	return b.Func == c.Func && shape.reaches[c.Index]
}

// Leads reports whether b can follow the edge within one turn of any open loop.
func (e Edge) Leads(b *Block) bool {
	return slices.Contains(e.From.Next(), e.To()) && e.To().Reaches(b)
}

// Guards reports whether every path to b takes the edge.
func (e Edge) Guards(b *Block) bool { return len(e.To().Preds) == 1 && e.To().Dominates(b) }

// Precedes reports whether w can run after v, in the same function.
func (v *Value) Precedes(w *Value) bool {
	if v.Block == w.Block {
		return v.id < w.id
	}
	// What follows the end of an open loop, as of a scanner's input, follows each of its turns.
	for l := v.Block.Loop(); l != nil; l = l.Outer {
		if slices.ContainsFunc(l.Header.Succs, func(exit *Block) bool { return !l.Contains(exit) && exit.Reaches(w.Block) }) {
			return true
		}
	}
	return v.Block.Reaches(w.Block)
}

// Dominates reports whether v runs before w on every path.
func (v *Value) Dominates(w *Value) bool {
	if v.Block == w.Block {
		return v.id < w.id
	}
	return v.Block.Dominates(w.Block)
}

// IsBefore reports whether v runs before w, and never after it, where both run.
func (v *Value) IsBefore(w *Value) bool {
	return v.Func() == w.Func() && v.Precedes(w) && !w.Precedes(v)
}
