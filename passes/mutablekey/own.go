package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// isWhileDeciding reports whether the runtime reads its own state, at s, anew for each request.
func (t *tracer) isWhileDeciding(s *valueflow.Step) bool {
	top := valueflow.Outermost(s.Ref)
	fn := top.Func()
	if !t.IsRelay(fn) || t.isReadOnce(s) || t.precedesTool(top) {
		return false
	}
	if !t.judging[fn] && s.Passes((*valueflow.Step).IsFieldStore) {
		return false // it configures an object that decides later
	}
	if t.IsLive(top) {
		return true
	}
	// If only a loop of fn is live, what lies outside that is its set-up.
	if slices.ContainsFunc(fn.Values, t.IsLive) {
		return false
	}
	return t.judging[fn] && t.isCalledFromOutside(fn, map[*program.Func]bool{})
}

// precedesTool reports whether an instruction is followed, in its function, by the start of a tool.
func (t *tracer) precedesTool(v *program.Value) bool {
	return slices.ContainsFunc(v.Func().Values, func(start *program.Value) bool { return t.StartsTool(start) && v.Precedes(start) })
}

// isReadOnce reports whether a value is kept, in memory, by sync.Once or from its first use, on its way to the key.
func (t *tracer) isReadOnce(s *valueflow.Step) bool {
	isKept := func(on *valueflow.Step) bool { return on.IsFieldStore() && !on.Write.IsLocal() }
	if s.Distant || s.Passes(isKept) {
		return true
	}
	return slices.ContainsFunc(valueflow.Stack(s.With(s.Site())), func(on valueflow.Ref) bool {
		return t.isFirstUse(on.Value) || slices.ContainsFunc(on.Value.Func().Callers, (*program.Value).CallsBackOnce)
	})
}

// isFirstUse reports whether v runs only while a field of the receiver, or a global, is unset, and its function then sets that.
//
//	if s.detected {
//		return s.paths
//	}
//	paths := detect()
//	s.paths, s.detected = paths, true
func (t *tracer) isFirstUse(v *program.Value) bool {
	return slices.ContainsFunc(v.Block.AllControls(), func(edge program.Edge) bool {
		tested := edge.Zero()
		if tested == nil || tested.Op != ir.Load || edge.Other().Leads(v.Block) {
			return false
		}
		latch := t.PlaceOf(tested.Args[0])
		outlivesCall := latch.Root.Op == ir.Global || latch.Root.IsReceiver()
		if !outlivesCall || latch.Path.Has(program.Elem) {
			return false
		}
		var isSet, isReset bool
		for _, store := range v.Func().Values {
			if store.Op == ir.Store && v.Precedes(store) && isSamePlace(t.PlaceOf(store.Args[0]), latch) {
				isSet, isReset = true, isReset || store.Args[1].IsZero()
			}
		}
		return isSet && !isReset
	})
}

func isSamePlace(a, b valueflow.Place) bool {
	if a.Root.Op == ir.Global && b.Root.Op == ir.Global {
		return a.Root.Symbol == b.Root.Symbol && a.Path == b.Path
	}
	return a.Root == b.Root && a.Path == b.Path
}

// isCalledFromOutside reports whether code out of sight can run fn, at a time of its own choosing.
func (t *tracer) isCalledFromOutside(fn *program.Func, seen map[*program.Func]bool) bool {
	if fn.IsStart() || seen[fn] {
		return false
	}
	seen[fn] = true
	if len(fn.Callers)+len(fn.Makers) == 0 || t.isImportable(fn) {
		return true
	}
	return slices.ContainsFunc(fn.Callers, func(call *program.Value) bool {
		return mayCallBackLater(call) || t.isCalledFromOutside(call.Func(), seen)
	})
}

// mayCallBackLater reports whether a call hands its callbacks to code out of sight that may keep them.
func mayCallBackLater(call *program.Value) bool {
	if !call.IsOpaque() {
		return false
	}
	return call.Op == ir.Apply || call.Timing() == model.Later
}

// isImportable reports whether a package outside the program can call fn.
func (t *tracer) isImportable(fn *program.Func) bool { return fn.IsExported() && !t.IsCommand() }

// isOnlyConfiguration reports whether a comparison merely validates a variable of the runtime's own that has
// another job: it locates a folder, or it is a credential that must be there before it is sent.
func (t *tracer) isOnlyConfiguration(k *key) bool {
	if k.origin.Passes(func(s *valueflow.Step) bool { return t.Row(s.Site(), nil, model.JoinPath) != nil }) {
		return true
	}
	if k.at.Mark != verdict || !isPresenceTest(k.at.Value, keyEnv) {
		return false
	}
	return slices.ContainsFunc(k.value.Users(), func(user *program.Value) bool {
		if user.Type.Kind == ir.Bool || t.Row(user, nil, model.Log) != nil {
			return false
		}
		return user.IsCall() || user.Op == ir.Binary
	})
}
