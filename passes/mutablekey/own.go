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
	if !t.IsRelay(fn) || isReadOnce(s) || t.precedesTool(top) {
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

// isReadOnce reports whether a value is kept, in memory or by sync.Once, on its way to the key.
func isReadOnce(s *valueflow.Step) bool {
	isKept := func(on *valueflow.Step) bool { return on.IsFieldStore() && !on.Write.IsLocal() }
	runsOnce := func(call *program.Value) bool { return call.IsOpaque() && call.Timing() == model.Once }
	return s.Distant || s.Passes(isKept) || slices.ContainsFunc(s.Frame.Calls(), runsOnce)
}

// isCalledFromOutside reports whether code out of sight can run fn, at a time of its own choosing.
func (t *tracer) isCalledFromOutside(fn *program.Func, seen map[*program.Func]bool) bool {
	if fn.IsStart() || seen[fn] {
		return false
	}
	seen[fn] = true
	if len(fn.Callers)+len(fn.Makers) == 0 || fn.IsExported() && !t.IsCommand() {
		return true
	}
	return slices.ContainsFunc(fn.Callers, func(call *program.Value) bool {
		isCallback := call.IsOpaque() && (call.Op == ir.Apply || call.Timing() == model.Later)
		return isCallback || t.isCalledFromOutside(call.Func(), seen)
	})
}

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
