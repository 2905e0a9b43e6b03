package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/policy"
)

// AllowsAllIfEmpty reports whether a decision skips an allowlist when that is empty:
//
//	return len(p.allowed) == 0 || slices.Contains(p.allowed, host)
func (r *Finder) AllowsAllIfEmpty(cell *policy.Cell) bool {
	for _, d := range cell.Decisions {
		for _, check := range d.Checks {
			for _, ref := range valueflow.Stack(check.Match.Ref) {
				if slices.ContainsFunc(ref.Value.Block.AllControls(), func(e program.Edge) bool { return r.waivesIfEmpty(e.Other(), cell) }) {
					return true
				}
			}
		}
	}
	return false
}

// waivesIfEmpty reports whether an edge is taken when a cell is empty, and leads to no refusal.
func (r *Finder) waivesIfEmpty(edge program.Edge, cell *policy.Cell) bool {
	tested := absentOn(edge)
	if tested == nil || !tested.Type.IsCollection() || edge.From.Condition().Op != ir.Binary {
		return false
	}
	if last := r.PlaceOf(tested).Path.LastField(); last == nil || last.Head != cell.Symbol {
		return false
	}
	to := edge.To()
	if r.enforcement.Refusal(to) != nil {
		return false
	}
	ret := to.Last()
	if ret == nil || ret.Op != ir.Return || len(ret.Args) == 0 {
		return len(to.Preds) > 1 && !yieldsFalse(edge) // the way on which a match goes on
	}
	result, polarity := r.enforcement.VerdictResult(to.Func)
	if result < 0 {
		return false
	}
	if polarity == policy.Unknown {
		polarity = cell.Polarity
	}
	return r.enforcement.PolarityOf(returnedOn(edge, ret.Args[result]), polarity) == policy.Allows
}

// yieldsFalse reports whether an edge cuts an && expression short.
func yieldsFalse(edge program.Edge) bool {
	return slices.ContainsFunc(edge.To().Values, func(v *program.Value) bool {
		return v.Op == ir.Phi && v.Type.Kind == ir.Bool && returnedOn(edge, v).IsZero()
	})
}

// returnedOn returns what a result is when the edge leads straight to its return.
func returnedOn(edge program.Edge, result *program.Value) *program.Value {
	to := edge.To()
	for _, v := range to.Values {
		// A function that defers keeps its result in a variable.
		if result.Op == ir.Load && v.Op == ir.Store && v.Args[0] == result.Args[0] {
			result = v.Args[1]
		}
	}
	if result.Op == ir.Phi && result.Block == to {
		return result.Args[slices.Index(to.Preds, edge.From)]
	}
	return result
}

// absentOn returns the value that is nil, empty or not found when an edge is taken, or nil.
func absentOn(edge program.Edge) *program.Value {
	switch v := edge.Zero(); {
	case v == nil:
		return nil
	case v.IsBuiltin("len"):
		return v.Args[0]
	case v.Type.Kind != ir.Bool:
		return v
	case v.Op == ir.Extract && v.Int() == 1:
		return v.Args[0]
	}
	return nil
}

// guardsOf returns the edges that every path to v takes.
func guardsOf(v *program.Value) (edges []program.Edge) {
	for b := v.Block; b != nil; b = b.Dominator() {
		if len(b.Preds) == 1 && b.Preds[0].Condition() != nil {
			edges = append(edges, program.Edge{From: b.Preds[0], True: b.Preds[0].Succs[0] == b})
		}
	}
	return edges
}
