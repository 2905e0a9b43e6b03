package install

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
)

// The words of a rule that sends traffic to a proxy or a queue.
var diverting = strings.Fields("redirect redir tproxy dnat nfqueue queue")

// The words by which a rule singles out where a packet comes from.
var selectingSource = strings.Fields("i s iif iifname saddr source interface")

// ConfiningCalls returns the calls that may put a filter, a firewall rule or an entry of a BPF map in force.
func (r *Finder) ConfiningCalls() []*program.Value {
	calls := slices.DeleteFunc(r.KernelCalls(), func(call *program.Value) bool {
		return r.Row(call, nil, model.Restrict, model.RestrictThread, model.Apply, model.RuleAdd, model.Start, model.MapPut) == nil
	})
	return append(calls, r.Attachments()...)
}

// Attachments returns the calls that attach a BPF program which can refuse.
func (r *Finder) Attachments() []*program.Value {
	return r.attachments.Get(func() []*program.Value {
		return slices.Clip(slices.DeleteFunc(r.Calls(model.Attach), func(call *program.Value) bool { return !r.canRefuse(call) }))
	})
}

// Confines says how well it is shown that one of the ConfiningCalls, in a call stack, takes something away from a tool.
// A firewall does so by dropping egress, or by diverting it to the program's own decisions.
// isOpen says that a longer stack, with the callers of this one, may give a higher level.
func (r *Finder) Confines(at valueflow.Ref) (level evidence.Level, isOpen bool) {
	switch {
	case r.Row(at.Value, at.Frame, model.Restrict, model.RestrictThread) != nil:
		return evidence.Certain, false
	case r.Row(at.Value, at.Frame, model.Attach) != nil:
		return max(evidence.Doubtful, r.toolLevel(), r.decisionLevel()), false
	case r.Row(at.Value, at.Frame, model.Apply) != nil:
		return r.batchConfines(at), at.Frame == nil
	case r.Row(at.Value, at.Frame, model.RuleAdd, model.Start) != nil:
		return r.commandConfines(at, map[*program.Value]bool{})
	case r.Row(at.Value, at.Frame, model.MapPut) != nil:
		return r.entryConfines(at, r.Row(at.Value, at.Frame, model.MapPut))
	}
	return evidence.Rejected, false
}

// Replaces reports whether one of the ConfiningCalls puts a whole set of rules in the place of another.
func (r *Finder) Replaces(at valueflow.Ref) bool {
	if r.Row(at.Value, at.Frame, model.Start) == nil {
		return false
	}
	in := (&run{Finder: r}).kernelInstall(at)
	return in != nil && in.Replaces
}

// ChangesKernel reports whether one of the KernelCalls, in a call stack, changes what is enforced and does not just list it.
func (r *Finder) ChangesKernel(at valueflow.Ref) bool {
	return r.Row(at.Value, at.Frame, kernelEffects...) != nil && (&run{Finder: r}).kernelInstall(at) != nil
}

// commandConfines goes up to the callers for as long as they may spell more of the rule.
func (r *Finder) commandConfines(at valueflow.Ref, seen map[*program.Value]bool) (level evidence.Level, isOpen bool) {
	in := (&run{Finder: r}).kernelInstall(at)
	if in != nil && in.Extends {
		level = r.ruleConfines(in.rule, at.Value)
	}
	accepts := in != nil && in.rule.has(policy.Allows)
	if level != evidence.Rejected || accepts || !r.ruleOf(at.WithEach(at.Value.Args)).takesText {
		return level, false
	}
	call := valueflow.Outermost(at)
	if slices.ContainsFunc(call.Func().Results, (*program.Type).IsError) {
		return evidence.Rejected, true
	}
	// A helper that keeps the error to itself is judged by all that it may be given.
	for _, caller := range call.Func().Callers {
		if !seen[caller] {
			seen[caller] = true
			above, _ := r.commandConfines(r.Below(caller, at), seen)
			level = max(level, above)
		}
	}
	return level, false
}

// batchConfines judges a commit by what is queued for it: by the innermost function on its stack that may queue anything.
func (r *Finder) batchConfines(commit valueflow.Ref) evidence.Level {
	for _, on := range slices.Backward(valueflow.Stack(commit)) {
		queued := slices.DeleteFunc(r.Calls(queueEffects...), func(call *program.Value) bool {
			return !leadsUpTo(r.queues.Get(call, func() *program.Sites { return program.NewSites(call) }), on.Value)
		})
		if len(queued) == 0 {
			continue
		}
		var batch rule
		for _, call := range queued {
			if row := r.Row(call, nil, model.QueueAdd); row != nil {
				part := r.ruleOf(valueflow.Ref{Frame: commit.Frame.Of(call.Func())}.WithEach(call.Data(row)))
				batch.tokens, batch.words = append(batch.tokens, part.tokens...), append(batch.words, part.words...)
			}
		}
		return r.ruleConfines(batch, commit.Value)
	}
	return evidence.Rejected
}

// MayFilterEgress reports whether a call that adds or queues a firewall rule may say which egress is let out.
func (r *Finder) MayFilterEgress(call *program.Value) bool {
	u := r.ruleOf(valueflow.Ref{}.WithEach(call.Data(r.Row(call, nil, model.RuleAdd, model.QueueAdd))))
	if u.isForOtherTraffic() || u.onlyRewrites() {
		return false
	}
	return u.says(egressHooks...) || r.levelBeside(call) == evidence.Certain
}

// leadsUpTo reports whether one of the sites may run before v, by a call in the same function.
func leadsUpTo(sites *program.Sites, v *program.Value) bool {
	return slices.ContainsFunc(v.Func().Values, func(call *program.Value) bool { return sites.RunBy(call) && call.Precedes(v) })
}

func (r *Finder) ruleConfines(u rule, call *program.Value) evidence.Level {
	switch drops := u.has(policy.Denies) && !u.isForOtherTraffic(); {
	case drops && u.says(egressHooks...):
		return evidence.Certain
	case drops && u.says("forward") && !u.says(selectingSource...):
		return evidence.Doubtful // it may be for the host's own routing
	case drops:
		return r.levelBeside(call)
	case u.says(diverting...):
		return r.decisionLevel()
	}
	return evidence.Rejected
}

// levelBeside says how well the rest of its program shows that a firewall rule, whose chain says nothing, is for a tool's egress.
// It takes a confined child that the same code starts, or a decision that withholds a request.
func (r *Finder) levelBeside(call *program.Value) evidence.Level {
	return r.besides.Get(call.Func(), func() evidence.Level {
		level, changing := min(max(r.toolLevel(), r.decisionLevel()), evidence.Doubtful), program.NewSites(call)
		for _, child := range r.tools.Children {
			if !slices.ContainsFunc(confiningChild, child.Evidence.Has) {
				continue
			}
			starting := program.NewSites(child.Start)
			if slices.ContainsFunc(r.Funcs, func(fn *program.Func) bool { return changing.ReachedBy(fn) && starting.ReachedBy(fn) }) {
				level = max(level, child.Level())
			}
		}
		for _, d := range r.enforcement.Decisions {
			if slices.ContainsFunc(withholding, d.Case.Has) && r.AreTogether(call.Func().Pkg.Path, d.Func.Pkg.Path) {
				level = max(level, d.Level())
			}
		}
		return level
	})
}

var (
	confiningChild = []evidence.Feature{evidence.Declared, evidence.Isolated, evidence.BehindProxy}
	withholding    = []evidence.Feature{evidence.Declared, evidence.Asymmetry, evidence.Refuses, evidence.ReadsKernel}
)

func (r *Finder) toolLevel() evidence.Level { return best(r.tools.Children, (*tool.Child).Level) }

func (r *Finder) decisionLevel() evidence.Level {
	return best(r.enforcement.Decisions, (*policy.Decision).Level)
}

func best[T any](roles []T, levelOf func(T) evidence.Level) (level evidence.Level) {
	for _, role := range roles {
		level = max(level, levelOf(role))
	}
	return level
}
