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
	return slices.DeleteFunc(r.Calls(model.Attach), func(call *program.Value) bool { return !r.canRefuse(call) })
}

// Confines says how well it is shown that one of the ConfiningCalls, in a call stack, takes something away from a tool.
// A firewall does so by dropping egress, or by diverting it to the program's own decisions.
// IsOpen says that the callers of the stack may yet show more.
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

// AllowsAllIfEmpty reports whether decisions skip an allow list that has no entries.
func (r *Finder) AllowsAllIfEmpty(cell *policy.Cell) bool { return r.allowsAllIfEmpty(cell) }

// commandConfines goes up to the callers for as long as they may spell more of the rule.
func (r *Finder) commandConfines(at valueflow.Ref, seen map[*program.Value]bool) (level evidence.Level, isOpen bool) {
	in := (&run{Finder: r}).kernelInstall(at)
	if in != nil && in.Extends {
		level = r.ruleConfines(in.rule)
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

// batchConfines judges a commit by what the functions on its stack may queue.
func (r *Finder) batchConfines(commit valueflow.Ref) evidence.Level {
	var batch rule
	for _, queued := range r.Calls(model.QueueAdd) {
		queueing := r.queues.Get(queued, func() *program.Sites { return program.NewSites(queued) })
		if slices.ContainsFunc(valueflow.Stack(commit), func(on valueflow.Ref) bool { return leadsUpTo(queueing, on.Value) }) {
			part := r.ruleOf(valueflow.Ref{}.WithEach(queued.Data(r.Row(queued, nil, model.QueueAdd))))
			batch.tokens, batch.words = append(batch.tokens, part.tokens...), append(batch.words, part.words...)
		}
	}
	return r.ruleConfines(batch)
}

// leadsUpTo reports whether one of the sites may run before v, by a call in the same function.
func leadsUpTo(sites *program.Sites, v *program.Value) bool {
	return slices.ContainsFunc(v.Func().Values, func(call *program.Value) bool { return sites.RunBy(call) && call.Precedes(v) })
}

func (r *Finder) ruleConfines(u rule) evidence.Level {
	switch drops := u.has(policy.Denies) && !u.isForOtherTraffic(); {
	case drops && u.says(egressHooks...):
		return evidence.Certain
	case drops && u.says("forward") && !u.says(selectingSource...):
		return evidence.Doubtful // it may be for the host's own routing
	case drops:
		return max(r.toolLevel(), r.decisionLevel())
	case u.says(diverting...):
		return r.decisionLevel()
	}
	return evidence.Rejected
}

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
