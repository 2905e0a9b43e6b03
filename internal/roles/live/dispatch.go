package live

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// maxTargets is how many functions a call may run and still count as part of its caller's own work.
const maxTargets = 16

// IsDispatch reports whether a call runs whatever it is given, as in a pool of workers. Through
// it every caller would reach every job, so each job is judged with the code that makes it, or else by itself.
func IsDispatch(call *program.Value) bool { return len(call.Callees()) > maxTargets }

// findDispatched makes entry points of the jobs that live code dispatches, unless it is the code that makes them.
func (r *Liveness) findDispatched() {
	for v := range r.Values() {
		if !v.IsCall() || !IsDispatch(v) || !r.IsLive(v) {
			continue
		}
		dispatching := program.NewSites(v)
		leadsThere := func(maker *program.Value) bool { return r.IsLive(maker) && dispatching.ReachedBy(maker.Func()) }
		for _, job := range v.Callees() {
			if r.IsEntry(job) || !r.IsLiveFunc(job) || slices.ContainsFunc(job.Makers, leadsThere) {
				continue
			}
			feature := evidence.KeptInField
			// A method without arguments, such as Start, is assumed to be a life-cycle step, which the live call may run only on other objects.
			isLifeCycleStep := v.Op == ir.Invoke && !slices.ContainsFunc(argumentsOf(job), isEvent)
			if isLifeCycleStep || r.atStart[job] {
				feature = evidence.GivenWhileLive
			}
			r.add(&Entry{Func: job, Evidence: showing(feature, v.Func().String()+" may run it")})
		}
	}
}

// targetsOf returns the functions that a call runs on behalf of its own stack.
func (r *Liveness) targetsOf(call valueflow.Ref) []*program.Func {
	targets := r.Targets(call)
	if len(targets) <= maxTargets {
		return r.forReceiver(call, targets)
	}
	stack := valueflow.Stack(call)
	isOnStack := func(maker *program.Value) bool {
		return slices.ContainsFunc(stack, func(ref valueflow.Ref) bool { return ref.Value.Func() == maker.Func() })
	}
	return slices.DeleteFunc(slices.Clone(targets), func(job *program.Func) bool { return !slices.ContainsFunc(job.Makers, isOnStack) })
}

// forReceiver returns the targets of an interface call whose types its own stack may pass, or all if it shows none.
func (r *Liveness) forReceiver(call valueflow.Ref, targets []*program.Func) []*program.Func {
	if len(targets) < 2 || call.Value.Op != ir.Invoke || call.Frame == nil {
		return targets
	}
	objects := r.PointsTo(call.Arg(0))
	isAbsent := func(fn *program.Func) bool {
		receiver := fn.Receiver()
		if receiver == nil || receiver.Type.Kind != ir.Pointer {
			return false
		}
		return !slices.ContainsFunc(objects, func(l *pointsto.Location) bool { return l.Type == nil || l.Type == receiver.Type.Elem })
	}
	if kept := slices.DeleteFunc(slices.Clone(targets), isAbsent); len(kept) > 0 {
		return kept
	}
	return targets
}
