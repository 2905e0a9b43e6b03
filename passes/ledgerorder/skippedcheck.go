package ledgerorder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

const refuseUnjudged = "Refuse the request when it cannot be judged. Go on only for an error that shows that there is nothing to judge, such as a process that is gone."

// A skipChecker holds what the search for skipped checks needs.
type skipChecker struct {
	*check.Subject
	checks   *program.Sites
	fetching *program.Sites                           // the calls that resolve a name, or read from another process
	altering *program.Sites                           // those that change an intercepted call, or end its process
	sites    memo.Map[*program.Value, *program.Sites] // of each check alone
	inputs   *valueflow.Labels
	fetchers memo.Map[valueflow.Ref, []*program.Value] // the calls that feed a subject
	hidden   memo.Map[*program.Func, *program.Value]
	judged   map[*program.Value]bool
	meanings map[*program.Value]policy.Polarity // of the conditions on which verdicts depend
	found    failOpens
}

// checkSkippedChecks finds a request that is let through because its check, or a call that the check needs, has failed.
//
//	addrs, err := lookup(name)
//	if err != nil { return allow }
func checkSkippedChecks(s *check.Subject) {
	var checks []*policy.Check
	var tests []*program.Value
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			checks, tests = append(checks, c), append(tests, c.Match.Value)
		}
	}
	if len(checks) == 0 {
		return
	}
	for _, c := range s.AddressChecks() {
		checks, tests = append(checks, c), append(tests, c.Match.Value)
	}
	slices.SortStableFunc(checks, func(a, b *policy.Check) int { return cmp.Compare(b.Decision.Level(), a.Decision.Level()) })
	k := &skipChecker{Subject: s, checks: program.NewSites(tests...), judged: map[*program.Value]bool{}}
	defer k.found.report(s) // even if the budget runs out
	k.fetching = program.NewSites(s.Calls(model.Resolve, model.PeekMemory, model.ReadAt)...)
	k.altering = program.NewSites(s.Calls(model.SetRegisters, model.Refuse, model.Kill)...)
	k.inputs = k.newInputs()
	for _, fn := range s.Funcs {
		if k.checks.ReachedBy(fn) {
			k.checkInputs(fn, checks)
		}
	}
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			k.checkEvaluation(c)
		}
		k.checkUnjudgedCalls(d)
	}
}

func (k *skipChecker) sitesOf(c *policy.Check) *program.Sites {
	return k.sites.Get(c.Match.Value, func() *program.Sites { return program.NewSites(c.Match.Value) })
}

// checkEvaluation judges the calls that make a check, and report a failure apart from their verdict.
func (k *skipChecker) checkEvaluation(c *policy.Check) {
	var calls []*program.Value
	for _, on := range valueflow.Stack(c.Match.Ref) {
		calls = append(calls, on.Value)
	}
	calls = append(calls, c.Decision.Func.Callers...)
	for _, v := range calls {
		call, _ := v.Source()
		if !call.IsCall() || k.judged[call] {
			continue
		}
		if len(call.ResultTypes()) < 2 || !typestate.CanFail(call) {
			continue
		}
		if verdict := call.Result(0); isUsed(verdict) && !slices.ContainsFunc(call.Callees(), k.passes) {
			k.judge(call, c)
		}
	}
}

func (k *skipChecker) passes(fn *program.Func) bool { return slices.ContainsFunc(fn.Values, k.Passes) }

func (k *skipChecker) isCheck(v *program.Value) bool {
	return k.checks.RunBy(v)
}

// skippedBy returns an instruction that makes the check, or acts on the verdict of the call, only if the call succeeds.
func (k *skipChecker) skippedBy(call *program.Value, c *policy.Check) *program.Value {
	own, edges := k.sitesOf(c), failingEdges(call)
	verdict := call.Result(0)
	candidates := slices.DeleteFunc(slices.Clone(call.Func().Values), func(v *program.Value) bool { return v == call || !own.RunBy(v) })
	if makesCheck := own.RunBy(call) || own.Has(verdict); makesCheck && verdict != nil {
		candidates = slices.DeleteFunc(slices.Clone(verdict.Users()), func(v *program.Value) bool { return v.Op == ir.Box })
	}
	for _, v := range candidates {
		if slices.ContainsFunc(edges, func(e program.Edge) bool { return e.Other().Leads(v.Block) && !e.Leads(v.Block) }) {
			return v
		}
		// A failed lookup yields no addresses, and a loop over them refuses none.
		isLookup := k.PossibleRow(call, model.Resolve) != nil || k.hidesLookup(call) != nil
		isInLaterLoop := call.Precedes(v) && v.Block.Loop() != call.Block.Loop()
		if isLookup && isInLaterLoop && c.Polarity == policy.Denies {
			return v
		}
	}
	if verdict == nil || verdict.Type.Kind != ir.Bool {
		return nil
	}
	// In blocked, err := check(host), a failure leaves blocked false.
	if own.RunBy(call) && k.meaning(verdict) == policy.Denies {
		return call
	}
	return nil
}

func (k *skipChecker) judge(call *program.Value, c *policy.Check) {
	skipped := k.skippedBy(call, c)
	if skipped == nil {
		return
	}
	a := afterFailure(k.Subject, call, func(v *program.Value) bool {
		if v.Func() != call.Func() {
			return false
		}
		return v == skipped || k.refuses(v.Block) || k.isRetry(v, call)
	})
	at, how := k.letsThrough(a, skipped)
	if at != nil && !k.Strict && k.isCheckedAgain(at, c, call.Func()) {
		return
	}
	if k.judged[call] = true; at == nil {
		return
	}
	t := a.trace()
	if lookup := k.hidesLookup(call); lookup != nil {
		t = nil
		t.Add(lookup, "%s can fail", lookup.CalleeName())
		t.Add(call, "%s then returns no addresses", call.CalleeName())
	}
	t.Add(skipped, "this check is skipped")
	t.Add(at, "%s %s", call.Func(), how)
	if d := c.Decision.Func; d != call.Func() {
		t.At(d.Pos(), "%s is the decision", d)
	}
	k.found.add(&failOpen{
		call: call, lost: k.firstOnWay(skipped), trace: t, level: c.Decision.Level(),
		outcome: fmt.Sprintf("%s skips the check and %s", call.Func(), how),
		remedy:  refuseUnjudged,
	})
}

// isCheckedAgain reports whether a dial hook repeats the check that fn has skipped. Any hook of the
// program is assumed to apply to pass, unless that is a call such as net.Dial, which has no hooks.
func (k *skipChecker) isCheckedAgain(pass *program.Value, c *policy.Check, fn *program.Func) bool {
	return k.Row(pass, nil, model.Direct) == nil && k.IsCheckedAtDial(c.Match.Value, fn)
}

// firstOnWay returns a check that is known to be skipped and that the same request goes through, or else this one.
func (k *skipChecker) firstOnWay(skipped *program.Value) *program.Value {
	for _, o := range k.found {
		if o.lost.Func() == skipped.Func() && areOnOnePath(o.lost, skipped) {
			return o.lost
		}
	}
	return skipped
}

// isRetry reports whether v makes a check, or another attempt to fetch, only because the call has failed.
func (k *skipChecker) isRetry(v, failed *program.Value) bool {
	if !isInErrorBranch(v.Block, failed) {
		return false
	}
	if k.isCheck(v) {
		return true
	}
	return v.IsCall() && typestate.CanFail(v) && k.fetches(v)
}

// refuses reports whether a block turns the request down. One that lets an intercepted call go on does not, whatever its log line says.
func (k *skipChecker) refuses(b *program.Block) bool {
	return k.Refusal(b) != nil && !slices.ContainsFunc(b.Values, k.continues)
}

// continues reports whether v lets an intercepted call go on.
func (k *skipChecker) continues(v *program.Value) bool { return k.ReplyAt(v) != 0 && k.Passes(v) }
