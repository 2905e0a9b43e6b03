package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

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
