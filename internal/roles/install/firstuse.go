package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// isFirstValue reports whether a change is made only where what it sets is nil or absent.
func (r *run) isFirstValue(at valueflow.Ref, c change) bool {
	written := r.PointsTo(at.With(c.target))
	for _, ref := range valueflow.Stack(at) {
		for _, edge := range guardsOf(ref.Value) {
			tested := absentOn(edge)
			if tested == nil || tested.Type.IsError() {
				continue
			}
			if r.isReadFrom(ref.With(tested), written) {
				return true
			}
		}
	}
	return false
}

// isReadFrom reports whether a value is loaded from one of the addresses, or looked up in one of the containers.
func (r *Finder) isReadFrom(value valueflow.Ref, places pointsto.Set) bool {
	return r.Find(valueflow.Query{Visit: func(s *valueflow.Step) bool { return s.Path.LastField() == nil }}, value, func(s *valueflow.Step) bool {
		if s.Path == nil && s.Value.Type.Kind != ir.Pointer {
			return false
		}
		return r.Pointers.PointsTo(s.Value, s.Frame).Overlaps(places)
	}) != nil
}

// loadsOnFirstUse reports whether a change gives rules to something that had none, and so could not yet be judged.
func (r *run) loadsOnFirstUse(in *Install, c change) bool {
	if !in.Replaces || in.Extends || in.IsEscalation() {
		return false
	}
	return r.isFirstValue(in.At, c) || r.isLatched(in.At)
}

// isLatched reports whether a change is made only while a flag is unset, which its function then sets, and no caller has just cleared.
// It thus runs once, like the body of a sync.Once, and the rules are assumed not to be asked before that:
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
				if w.At.Func() != ref.Value.Func() || w.Value == nil {
					return false
				}
				return w.Value.Op == ir.Const && !w.Value.IsZero()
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
