package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// isWhileDeciding reports whether the runtime reads its own state anew for a request.
func (t *tracer) isWhileDeciding(s *valueflow.Step) bool {
	top := valueflow.Outermost(s.Ref)
	fn := top.Func()
	switch {
	case isReadOnce(s), !t.LeadsToDecision(fn):
		return false
	case words.Creating.Starts(fn.Name()) && !slices.ContainsFunc(fn.Values, t.Passes):
		return false
	case !t.steering[fn] && (s.Passes((*valueflow.Step).IsFieldStore) || s.Ascents > maxOwnAscents):
		return false
	case t.IsLive(top):
		return !slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return t.StartsTool(v) && top.Precedes(v) })
	}
	// If only a loop of fn is live, what lies outside that is its set-up.
	return t.steering[fn] && t.judges(fn) && !slices.ContainsFunc(fn.Values, t.IsLive) && !runsOnlyAtStart(fn, map[*program.Func]bool{})
}

// maxOwnAscents is how many callers above a lever may read the runtime's state and still do so for that request.
const maxOwnAscents = 2

// isReadOnce reports whether a value is kept, in a field or by sync.Once, on its way to the verdict.
func isReadOnce(s *valueflow.Step) bool {
	isKept := func(on *valueflow.Step) bool { return on.IsOutput() || on.IsFieldStore() && !on.Write.IsLocal() }
	runsOnce := func(call *program.Value) bool { return call.IsOpaque() && call.Timing() == model.Once }
	return s.Distant || s.Passes(isKept) || slices.ContainsFunc(s.Frame.Calls(), runsOnce)
}

func (t *tracer) judges(fn *program.Func) bool {
	result, _ := t.VerdictResult(fn)
	return t.DecisionOf(fn) != nil || result >= 0 && fn.Results[result].Kind == ir.Bool ||
		slices.ContainsFunc(fn.Values, t.Passes) || words.Judging.In(fn.Name())
}

func runsOnlyAtStart(fn *program.Func, seen map[*program.Func]bool) bool {
	if fn.IsStart() || seen[fn] {
		return true
	}
	seen[fn] = true
	// What is taken as a value, is not live and has no caller in sight is the action of a command.
	return !fn.IsExported() && len(fn.Callers)+len(fn.Makers) > 0 &&
		!slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return !runsOnlyAtStart(call.Func(), seen) })
}
