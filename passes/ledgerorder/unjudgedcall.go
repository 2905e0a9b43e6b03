package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/policy"
)

// checkUnjudgedCalls finds a supervisor that lets an intercepted call go on although the function that was to judge it has failed.
//
//	if err := judge(pid); err != nil { log.Print(err) }
//	unix.PtraceCont(pid, 0)
func (k *skipChecker) checkUnjudgedCalls(d *policy.Decision) {
	for _, c := range d.Checks {
		if fetch := k.returnedFetch(c); fetch != nil {
			k.followFailure(d.Func, fetch, c, map[*program.Func]bool{})
			return
		}
	}
}

// returnedFetch returns a call by which a decision reads the intercepted call, and whose failure it returns in place of a verdict.
func (k *skipChecker) returnedFetch(c *policy.Check) *program.Value {
	fn := c.Decision.Func
	if !fn.ReturnsStatus() {
		return nil
	}
	for _, v := range fn.Values {
		if !v.IsCall() || !typestate.CanFail(v) {
			continue
		}
		if k.fetches(v) && !maySwallow(v) {
			return v
		}
	}
	return nil
}

// followFailure goes up from fn for as long as its failure is passed on.
func (k *skipChecker) followFailure(fn *program.Func, fetch *program.Value, c *policy.Check, seen map[*program.Func]bool) {
	if seen[fn] {
		return
	}
	seen[fn] = true
	for _, call := range fn.Callers {
		if call.IsOpaque() || k.judged[call] {
			continue
		}
		a := afterFailure(k.Subject, call, func(v *program.Value) bool { return k.dealsWith(v, call) })
		if alwaysFails := a.passesOn && !maySwallow(call); alwaysFails || isReturned(call) {
			k.followFailure(call.Func(), fetch, c, seen)
			continue
		}
		i := slices.IndexFunc(a.calls, k.continues)
		if i < 0 {
			continue
		}
		k.judged[call] = true
		t := a.trace()
		t.Add(fetch, "it fails when %s does, and the call is then not judged", fetch.CalleeName())
		t.Add(a.calls[i], "%s lets the call go on", call.Func())
		k.found.add(&failOpen{
			call: call, lost: c.Match.Value, trace: t, level: c.Decision.Level(),
			outcome: fmt.Sprintf("%s lets the intercepted call go on unjudged", call.Func()),
			remedy:  refuseUnjudged,
		})
	}
}

// dealsWith reports whether v may refuse the intercepted call because another has failed: it does more than log.
func (k *skipChecker) dealsWith(v, failed *program.Value) bool {
	if v.Func() != failed.Func() || !isInErrorBranch(v.Block, failed) {
		return false
	}
	return k.refuses(v.Block) || k.changesCall(v) || k.isRetry(v, failed)
}

// changesCall reports whether v writes to an object that it has not made, such as the registers or the reply, or calls a function that does.
func (k *skipChecker) changesCall(v *program.Value) bool {
	if v.IsCall() && !v.IsOpaque() {
		return slices.ContainsFunc(v.Callees(), func(fn *program.Func) bool {
			return slices.ContainsFunc(fn.Params, k.Changes) || k.altering.ReachedBy(fn)
		})
	}
	return k.altering.Has(v) || slices.ContainsFunc(k.WritesBy(v), func(w *valueflow.Write) bool { return w.Path.LastField() != nil })
}
