package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A firewall's rules are often spelled far above the one helper that hands them all to the kernel. This file goes up
// from that helper to the calls that spell each rule, so that entry points whose rules cannot widen egress are not explored.

// isSpelledByCallers reports whether a kernel call takes one rule as text.
func isSpelledByCallers(call *program.Value) bool {
	if !call.IsOpaque() || call.Symbol == nil {
		return false
	}
	has := func(e model.Effect) bool { return call.Symbol.Row(e) != nil }
	return slices.ContainsFunc([]model.Effect{model.Start, model.RuleAdd, model.RuleRemove, model.RuleReset}, has)
}

// isSpelled reports whether a firewall call is reached from a place that spells a rule of interest.
func (r *Finder) isSpelled(call valueflow.Ref) bool {
	for _, ref := range slices.Backward(valueflow.Stack(call)) {
		if r.spelling[ref.Value] {
			return true
		}
		if !r.onWayToFirewall[ref.Value] {
			return false
		}
	}
	return true
}

// spellersOf returns the instructions from which a firewall call may be given a rule that widens.
// It notes in r.onWayToFirewall the calls that lead from those to it, or from where a chain is made or filled.
func (r *Finder) spellersOf(call *program.Value) (spellers []*program.Value) {
	type way struct {
		top            *program.Value
		verb           string
		accepts, drops bool
	}
	x, seen := &run{Finder: r}, map[way]bool{}
	// Each stack lists the outermost instruction first.
	for queue := [][]*program.Value{{call}}; len(queue) > 0; queue = queue[1:] {
		stack := queue[0]
		top, at := stack[0], valueflow.Ref{Value: call}
		for i, outer := range stack[:len(stack)-1] {
			at.Frame = r.Enter(at.Frame, outer, stack[i+1].Func())
		}
		in := x.kernelInstall(at)
		if in == nil {
			continue
		}
		if in.rule.isForOtherTraffic() && !in.rule.mayTurnOutbound {
			continue
		}
		id := way{top, in.Verb, in.rule.has(policy.Allows), in.rule.has(policy.Denies)}
		if seen[id] {
			continue
		}
		seen[id] = true
		switch isSettled := isSpelledOut(in.rule, top.Func()); {
		case in.Widens && in.rule.hasVerdict(), in.Widens && isSettled:
			spellers = append(spellers, top)
			r.noteSpelling(stack)
			continue
		case isSettled:
			if in.builds || in.Extends {
				r.noteSpelling(stack)
			}
			continue
		}
		for _, caller := range top.Func().Callers {
			queue = append(queue, slices.Concat([]*program.Value{caller}, stack))
		}
	}
	return spellers
}

// isSpelledOut reports whether the callers of fn have nothing to add to a rule that it spells.
func isSpelledOut(u rule, fn *program.Func) bool {
	if !u.takesText || len(fn.Callers) == 0 {
		return true
	}
	return u.hasVerdict() && !u.lacksAction
}

// noteSpelling notes a stack, outermost instruction first, that takes a rule of interest to the firewall.
func (r *Finder) noteSpelling(stack []*program.Value) {
	r.spelling[stack[0]] = true
	for _, v := range stack {
		r.onWayToFirewall[v] = true
	}
}
