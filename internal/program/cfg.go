package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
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

// A Loop is a natural loop.
type Loop struct {
	Header *Block
	Outer  *Loop
	Blocks []*Block
	// Open says that no counter or collection bounds the loop. Each turn of such
	// a loop is taken to serve a request of its own, unrelated to the next.
	Open bool
}

// Contains reports whether b lies in the loop.
func (l *Loop) Contains(b *Block) bool {
	for inner := b.Loop(); inner != nil; inner = inner.Outer {
		if inner == l {
			return true
		}
	}
	return false
}

// Loops returns the loops of fn.
func (fn *Func) Loops() (loops []*Loop) {
	// Most functions have no edge that leads back, and need no further look.
	if !slices.ContainsFunc(fn.Blocks, func(b *Block) bool {
		return slices.ContainsFunc(b.Succs, func(s *Block) bool { return s.Index <= b.Index })
	}) {
		return nil
	}
	for _, b := range fn.Blocks {
		if l := b.Loop(); l != nil && l.Header == b {
			loops = append(loops, l)
		}
	}
	return loops
}

func (b *Block) analyzed() *blockShape {
	if fn := b.Func; !fn.cfg {
		fn.cfg = true
		fn.findDominators()
		fn.findLoops()
		fn.findControls()
	}
	return b.shape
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
func (b *Block) Controls() []Edge { return b.analyzed().controls }

// AllControls returns the edges that decide whether b runs, the direct ones first.
func (b *Block) AllControls() []Edge {
	if shape := b.analyzed(); shape.allControls != nil || len(shape.controls) == 0 {
		return shape.allControls
	}
	edges := slices.Clone(b.Controls())
	seen := map[*Block]bool{b: true}
	for i := 0; i < len(edges); i++ {
		if from := edges[i].From; !seen[from] {
			seen[from] = true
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
		return v.index < w.index
	}
	return v.Block.Reaches(w.Block)
}

// Dominates reports whether v runs before w on every path.
func (v *Value) Dominates(w *Value) bool {
	if v.Block == w.Block {
		return v.index < w.index
	}
	return v.Block.Dominates(w.Block)
}

func (fn *Func) findDominators() {
	shapes := make([]blockShape, len(fn.Blocks))
	for i, b := range fn.Blocks {
		b.shape = &shapes[i]
	}
	children := map[*Block][]*Block{}
	idom := dominators(fn.Blocks[0], func(b *Block) []*Block { return b.Succs })
	for _, b := range fn.Blocks[1:] {
		if b.shape.idom = idom[b]; idom[b] != nil {
			children[idom[b]] = append(children[idom[b]], b)
		}
	}
	clock := 0
	var number func(*Block)
	number = func(b *Block) {
		clock++
		b.shape.pre = clock
		for _, child := range children[b] {
			number(child)
		}
		b.shape.post = clock
	}
	number(fn.Blocks[0])
}

func (fn *Func) findLoops() {
	// Outer headers come first, so inner loops overwrite them.
	for i, header := range slices.Backward(postorder(fn.Blocks[0], func(b *Block) []*Block { return b.Succs })) {
		header.shape.order = -i
		latches := slices.DeleteFunc(slices.Clone(header.Preds), func(p *Block) bool { return !header.Dominates(p) })
		if len(latches) == 0 {
			continue
		}
		l := &Loop{Header: header, Outer: header.shape.loop}
		l.Blocks = postorder(header, func(b *Block) []*Block {
			if b == header {
				return latches
			}
			return b.Preds
		})
		for _, b := range l.Blocks {
			b.shape.loop = l
		}
		l.Open = !l.isBoundedAt(header) && !slices.ContainsFunc(latches, l.isBoundedAt)
	}
}

// isBoundedAt reports whether b leaves the loop at the end of a range or count.
func (l *Loop) isBoundedAt(b *Block) bool {
	cond := b.Condition()
	if cond == nil || b.Succs[1].shape.loop == l {
		return false
	}
	if cond.Op == ir.Extract {
		return cond.Args[0].Op == ir.Other
	}
	return cond.Op == ir.Binary && cond.Text() != "==" && cond.Text() != "!="
}

// findControls computes control dependence from post-dominators, as Ferrante et al. do.
func (fn *Func) findControls() {
	exit := new(Block)
	into := map[*Block][]*Block{}
	for _, b := range fn.Blocks {
		next := b.Next()
		if len(next) == 0 || len(next) < len(b.Succs) {
			into[exit] = append(into[exit], b)
		}
		for _, s := range next {
			into[s] = append(into[s], b)
		}
	}
	ipdom := dominators(exit, func(b *Block) []*Block { return into[b] })
	for _, b := range fn.Blocks {
		if b.Condition() == nil {
			continue
		}
		for _, e := range []Edge{{b, true}, {b, false}} {
			if !slices.Contains(b.Next(), e.To()) {
				continue
			}
			for runner := e.To(); runner != nil && runner != exit && runner != ipdom[b]; runner = ipdom[runner] {
				runner.shape.controls = append(runner.shape.controls, e)
			}
		}
	}
}

func postorder(root *Block, next func(*Block) []*Block) []*Block {
	var order []*Block
	seen := map[*Block]bool{}
	var visit func(*Block)
	visit = func(b *Block) {
		seen[b] = true
		for _, s := range next(b) {
			if !seen[s] {
				visit(s)
			}
		}
		order = append(order, b)
	}
	visit(root)
	return order
}

// dominators returns the immediate dominators, by the method of Cooper, Harvey and Kennedy.
func dominators(root *Block, next func(*Block) []*Block) map[*Block]*Block {
	order := postorder(root, next)
	rank := make(map[*Block]int, len(order))
	for i, b := range order {
		rank[b] = i
	}
	preds := make([][]int, len(order))
	for i, b := range order {
		for _, s := range next(b) {
			preds[rank[s]] = append(preds[rank[s]], i)
		}
	}
	const unset = -1
	top := len(order) - 1
	idom := slices.Repeat([]int{unset}, len(order))
	idom[top] = top
	for changed := true; changed; {
		changed = false
		for i := top - 1; i >= 0; i-- {
			meet := unset
			for _, p := range preds[i] {
				if idom[p] == unset {
					continue
				}
				for meet != unset && p != meet {
					if p < meet {
						p = idom[p]
					} else {
						meet = idom[meet]
					}
				}
				meet = p
			}
			changed = changed || idom[i] != meet
			idom[i] = meet
		}
	}
	tree := make(map[*Block]*Block, top)
	for i, b := range order[:top] {
		tree[b] = order[idom[i]]
	}
	return tree
}
