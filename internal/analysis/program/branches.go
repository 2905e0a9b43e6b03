package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

// Gates returns the branches whose outcome sends control straight to b: those that
// b depends on, with the rest of their && and || chains and of any search loop before b.
func (b *Block) Gates() []Edge {
	edges := slices.Clone(b.Controls())
	for i := 0; i < len(edges); i++ {
		e := edges[i]
		loop := e.From.Loop()
		for _, outer := range e.From.Controls() {
			endsSearch := loop != nil && !loop.Open && !loop.Contains(b) && loop.Contains(outer.From)
			shortCircuit := outer.To() == e.From && skipJumps(outer.Other().To()) == skipJumps(e.Other().To())
			if (endsSearch || shortCircuit) && !slices.Contains(edges, outer) {
				edges = append(edges, outer)
			}
		}
	}
	return edges
}

func skipJumps(b *Block) *Block {
	if len(b.Values) == 0 && len(b.Succs) == 1 {
		return b.Succs[0]
	}
	return b
}

// Ends returns the blocks in which fn, or a turn of its loop, ends.
func (fn *Func) Ends() []*Block {
	return slices.DeleteFunc(slices.Clone(fn.Blocks), func(b *Block) bool { return len(b.Next()) == len(b.Succs) && len(b.Succs) > 0 })
}

// LeadsAround reports whether a goal can follow the edge without any of the obstacles running first.
func (e Edge) LeadsAround(goals, obstacles []*Block) bool {
	if len(goals) == 0 || !slices.Contains(e.From.Next(), e.To()) {
		return false
	}
	seen := map[*Block]bool{}
	var search func(*Block) bool
	search = func(b *Block) bool {
		if seen[b] || slices.Contains(obstacles, b) {
			return false
		}
		seen[b] = true
		return slices.Contains(goals, b) || slices.ContainsFunc(b.Next(), search)
	}
	return search(e.To())
}

// SucceedsAround reports whether the function can return without an error after the edge, and without running b.
func (e Edge) SucceedsAround(b *Block) bool {
	return slices.ContainsFunc(e.From.Func.Returns, func(ret *Value) bool {
		return !ret.Block.ReturnsFailure() && e.LeadsAround([]*Block{ret.Block}, []*Block{b})
	})
}

// Zero returns the value that the edge shows to be false, nil, 0 or empty, or nil. A count is taken not to be negative.
func (e Edge) Zero() *Value {
	v, holds := e.From.Condition(), e.True
	for v.Op == ir.Not {
		v, holds = v.Args[0], !holds
	}
	if v.Op != ir.Binary {
		if holds {
			return nil
		}
		return v
	}
	if !v.Args[1].IsZero() {
		return nil
	}
	switch v.Text() {
	case "==", "<=":
		if holds {
			return v.Args[0]
		}
	case "!=", ">":
		if !holds {
			return v.Args[0]
		}
	}
	return nil
}

// AlwaysFollows reports whether v runs after earlier whenever it has something to work on. A loop is
// taken to run, a test for nil or length to skip only what is empty, and a failure to abandon the work.
func (v *Value) AlwaysFollows(earlier *Value) bool {
	if !earlier.Dominates(v) {
		return false
	}
	for _, edge := range v.Block.AllControls() {
		from := edge.From
		if !earlier.Block.Dominates(from) || v.Block.Dominates(from) {
			continue
		}
		if loop := from.Loop(); loop != nil && loop.Header == from {
			continue
		}
		if !edge.skipsOnlyEmpty() && !edge.Other().To().ReturnsFailure() {
			return false
		}
	}
	return true
}

// skipsOnlyEmpty reports whether an edge is taken whenever something is neither nil nor empty.
func (e Edge) skipsOnlyEmpty() bool {
	skipped := e.Other().Zero()
	return skipped != nil && (skipped.Type.IsReference() || skipped.IsBuiltin("len"))
}

// ReturnsFailure reports whether b returns an error that is not the constant nil.
func (b *Block) ReturnsFailure() bool {
	ret := b.Last()
	if ret == nil || ret.Op != ir.Return || len(ret.Args) == 0 {
		return false
	}
	status := ret.Args[len(ret.Args)-1]
	return status.Type.IsError() && !status.Plain().IsZero()
}
