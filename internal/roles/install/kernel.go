package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
)

var kernelEffects = []model.Effect{
	model.Restrict, model.RestrictThread, model.Apply, model.RuleAdd, model.RuleRemove, model.RuleReset,
	model.MapPut, model.MapDelete, model.Detach, model.Start,
}

const theFirewall = "the firewall"

// KernelCalls returns the calls that may change what the kernel enforces, at set-up or later.
func (r *Finder) KernelCalls() []*program.Value {
	return slices.DeleteFunc(r.Calls(kernelEffects...), func(call *program.Value) bool {
		return call.Symbol.Row(model.Start) != nil && !r.mayRunFirewall(call)
	})
}

func (r *run) kernelInstall(at valueflow.Ref) *Install {
	call := at.Value
	row := r.Row(call, at.Frame, kernelEffects...)
	in := &Install{At: at, Kernel: true, Target: theFirewall, Verb: "adds to", Level: evidence.Certain}
	in.Data = at.WithEach(call.Data(row))
	switch row.Effect {
	case model.Restrict, model.RestrictThread:
		r.describeFilter(in)
	case model.Apply:
		r.classifyBatch(in)
	case model.RuleAdd:
		r.classifyRule(in, r.ruleOf(in.Data), adding)
	case model.RuleRemove:
		r.classifyRule(in, r.ruleOf(in.Data), removing)
	case model.RuleReset:
		r.classifyRule(in, r.ruleOf(in.Data), flushing)
	case model.Detach:
		in.handle = at.With(call.Operand(row.Subject))
		in.Target, in.Verb, in.lifts = "the BPF filter", "detaches", true
		in.Widens = r.detachesFilter(at, row) && !r.attachesNext(at)
	case model.Start:
		return r.classifyCommand(in)
	default:
		return r.classifyMapChange(in, row)
	}
	return in
}

// detachesFilter reports whether a call detaches a BPF program that can refuse, going by the attach type that it names or by the link that it closes.
func (r *run) detachesFilter(at valueflow.Ref, row *model.Row) bool {
	if row.FlagsField != "" && r.canRefuse(at.Value) {
		return true
	}
	return slices.ContainsFunc(r.PointsTo(at.With(at.Value.Operand(row.Subject))), func(l *pointsto.Location) bool {
		attach, _ := l.Object.Site.Source()
		return r.canRefuse(attach)
	})
}

// attachesNext reports whether a function on the way to a detach goes on to attach a filter itself, which takes the place of the old.
func (r *run) attachesNext(detach valueflow.Ref) bool {
	return slices.ContainsFunc(valueflow.Stack(detach), func(on valueflow.Ref) bool {
		return slices.ContainsFunc(r.Attachments(), func(attach *program.Value) bool { return followsOnSuccess(attach, on.Value) })
	})
}

// followsOnSuccess reports whether next runs after first, unless their function fails or a loop has no turn.
func followsOnSuccess(next, first *program.Value) bool {
	if !first.IsBefore(next) {
		return false
	}
	return !slices.ContainsFunc(next.Block.AllControls(), func(e program.Edge) bool {
		if loop := e.From.Loop(); loop != nil && loop.Header == e.From {
			return false
		}
		return first.Precedes(e.From.Last()) && e.Other().SucceedsAround(next.Block)
	})
}

// describeFilter collects what a seccomp or Landlock filter is made of.
func (r *run) describeFilter(in *Install) {
	call := in.At.Value
	in.Target, in.Verb, in.Widens, in.Stacks = "a new filter", "loads", true, true
	in.Data = append(in.Data, in.At.WithEach(call.Args)...)
	if call.Mode&ir.Receiver == 0 {
		return
	}
	// A filter is built by calls on it.
	for _, other := range r.calls {
		if v := other.Value; v != call && v.Mode&ir.Receiver != 0 && v.Args[0].Type == call.Args[0].Type {
			in.Data = append(in.Data, other.WithEach(v.Arguments())...)
		}
	}
}

func (r *run) classifyMapChange(in *Install, row *model.Row) *Install {
	call := in.At.Value
	in.handle = in.At.With(call.Operand(row.Subject))
	m := r.filterMapOf(in.handle)
	if in.Level = m.evidence.Level(); in.Level == evidence.Rejected {
		return nil
	}
	in.Target = "the BPF map " + m.name
	if key := call.Operand(row.Key); key != nil {
		in.Keys = []valueflow.Ref{in.At.With(key)}
	}
	if row.Effect == model.MapDelete {
		in.Verb, in.Widens, in.lifts = "removes from", m.polarity == policy.Denies, true
		return in
	}
	in.Extends = true
	if value := r.Argument(in.Data[0]).Value; value.IsZero() && value.Type.Kind != ir.Struct {
		in.Widens = m.polarity == policy.Denies
	} else {
		in.Widens = m.polarity != policy.Denies && !r.marksAllowed()
	}
	return in
}

// dropRebuilt clears Widens on the flush of a kernel table that the same run then fills again. Only the filling is judged.
func dropRebuilt(installs []*Install) {
	for _, lift := range installs {
		if !lift.lifts || len(lift.Grant.Inputs) > 0 {
			continue
		}
		for _, fill := range installs {
			if fill.Extends && fill.Target == lift.Target && valueflow.Precedes(lift.At, fill.At) {
				lift.Widens = false
			}
		}
	}
}

// dropMirrored leaves out the kernel installs that only copy rules which are in force, in a run that does not widen those.
// The emptying that goes before such a copy is part of it.
func dropMirrored(installs []*Install) {
	if slices.ContainsFunc(installs, func(in *Install) bool { return in.Widens && !in.Kernel }) {
		return
	}
	for _, fill := range installs {
		grant := fill.Grant
		if !fill.Kernel || fill.Stacks {
			continue
		}
		if len(grant.Policy) == 0 || len(grant.Subject()) > 0 {
			continue
		}
		fill.Widens = false
		for _, lift := range installs {
			if lift.lifts && lift.At.Frame == fill.At.Frame && valueflow.Precedes(lift.At, fill.At) {
				lift.Widens = false
			}
		}
	}
}
