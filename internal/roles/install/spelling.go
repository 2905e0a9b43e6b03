package install

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A firewall's rules are often spelled far above the one helper that hands them all to the kernel.
// Going up from that helper to where each rule is known spares the entry points whose rules cannot widen egress.

// isSpelledByCallers reports whether a kernel call takes one rule as text.
func isSpelledByCallers(call *program.Value) bool {
	return slices.ContainsFunc([]model.Effect{model.Start, model.RuleAdd, model.RuleRemove, model.RuleReset}, func(e model.Effect) bool {
		return call.Symbol.Row(e) != nil
	})
}

// spellersOf returns the instructions from which a firewall call may be given a rule that widens.
// It notes in r.onWayToFirewall the calls that lead to it with any rule.
func (r *Finder) spellersOf(call *program.Value) (spellers []*program.Value) {
	type way struct {
		top    *program.Value
		tokens string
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
		if in == nil || in.rule.isForOtherTraffic() {
			continue
		}
		id := way{top, strings.Join(slices.Compact(slices.Sorted(slices.Values(in.rule.tokens))), " ")}
		if seen[id] {
			continue
		}
		seen[id], r.onWayToFirewall[top] = true, true
		hasVerdict := in.rule.has(policy.Allows) || in.rule.has(policy.Denies)
		isSettled := !in.rule.takesText || len(top.Func().Callers) == 0
		if in.Widens && (hasVerdict || isSettled) {
			spellers = append(spellers, top)
			continue
		}
		if isSettled {
			continue
		}
		for _, caller := range top.Func().Callers {
			queue = append(queue, slices.Concat([]*program.Value{caller}, stack))
		}
	}
	return spellers
}
