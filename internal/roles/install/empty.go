package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/policy"
)

// allowsAllIfEmpty reports whether a decision skips a list of allowed things when that is empty:
//
//	return len(p.allowed) == 0 || slices.Contains(p.allowed, host)
func (r *Finder) allowsAllIfEmpty(cell *policy.Cell) bool {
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
	cond := edge.From.Condition()
	if cond.Op == ir.Extract && cond.Int() == 1 && !edge.True {
		return cond.Args[0]
	}
	if cond.Op != ir.Binary || !cond.Args[1].IsZero() || edge.True != (cond.Text() == "==") {
		return nil
	}
	if tested := cond.Args[0]; tested.IsBuiltin("len") {
		return tested.Args[0]
	}
	return cond.Args[0]
}

// isFirstValue reports whether a change is made only where what it sets is nil or absent.
func (r *run) isFirstValue(at valueflow.Ref, c change) bool {
	written := r.PointsTo(at.With(c.target))
	for _, ref := range valueflow.Stack(at) {
		for _, edge := range guardsOf(ref.Value) {
			if tested := absentOn(edge); tested != nil && !tested.Type.IsError() && r.isReadFrom(ref.With(tested), written) {
				return true
			}
		}
	}
	return false
}

// isReadFrom reports whether a value is loaded from one of the addresses, or looked up in one of the containers.
func (r *Finder) isReadFrom(value valueflow.Ref, places pointsto.Set) bool {
	return r.Find(valueflow.Query{Visit: func(s *valueflow.Step) bool { return s.Path.LastField() == nil }}, value, func(s *valueflow.Step) bool {
		return r.Pointers.PointsTo(s.Value, s.Frame).Overlaps(places) && (s.Path != nil || s.Value.Type.Kind == ir.Pointer)
	}) != nil
}

// loadsOnFirstUse reports whether a change gives rules to something that had none, and so could not yet be judged.
func (r *run) loadsOnFirstUse(in *Install, c change) bool {
	return in.Replaces && !in.Extends && !in.IsEscalation() && (r.isFirstValue(in.At, c) || r.isLatched(in.At))
}

// isLatched reports whether a change is made only while a flag is unset, which its function then sets, and no caller has just cleared:
//
//	if p.loaded { return }
//	p.loaded, p.rules = true, parse(p.text)
func (r *run) isLatched(at valueflow.Ref) bool {
	stack := valueflow.Stack(at)
	for i, ref := range stack {
		for _, edge := range guardsOf(ref.Value) {
			flag := edge.From.Condition()
			if edge.True || flag.Op != ir.Load || !flag.Args[0].IsOwnField() {
				continue
			}
			sets := func(w *valueflow.Write) bool {
				return w.At.Func() == ref.Value.Func() && w.Value != nil && w.Value.Op == ir.Const && !w.Value.IsZero()
			}
			clears := func(w *valueflow.Write) bool {
				return !sets(w) && slices.ContainsFunc(stack[:i+1], func(on valueflow.Ref) bool { return on.Value.Func() == w.At.Func() })
			}
			if writes := r.WritesOf(flag.Args[0].Symbol); slices.ContainsFunc(writes, sets) && !slices.ContainsFunc(writes, clears) {
				return true
			}
		}
	}
	return false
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
