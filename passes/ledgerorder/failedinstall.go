package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/rule/check"
)

// An installChecker holds the calls that put the kernel's filters in force, and those that run a tool or serve one.
type installChecker struct {
	*check.Subject
	installs, running *program.Sites
	judged            map[*program.Value]bool
	found             failOpens
}

// checkFailedInstalls follows the error of each kernel install up to the function that goes on in spite of it.
func checkFailedInstalls(s *check.Subject) {
	installs := s.Installer.ConfiningCalls()
	if len(installs) == 0 {
		return
	}
	c := &installChecker{Subject: s, installs: program.NewSites(installs...), judged: map[*program.Value]bool{}}
	defer c.found.report(s) // even if the budget runs out
	running := s.Calls(model.Exec, model.Dispatch, model.RunGuest)
	for _, child := range s.Helpers {
		if child.Evidence.Has(evidence.ChosenProgram) && !c.installs.Has(child.Start) {
			running = append(running, child.Start)
		}
	}
	c.running = program.NewSites(running...)
	for _, call := range installs {
		c.ascend(valueflow.Ref{Value: call}, map[ascent]bool{})
	}
	if s.Strict {
		c.checkBestEffort()
	}
}

// An ascent is a call that leads to an install. The level is part of the key, so that a call is visited again for an install with better evidence.
type ascent struct {
	call  *program.Value
	level evidence.Level
}

// ascend judges the outermost call on the stack of an install, and then the callers that are told of its failure.
func (c *installChecker) ascend(install valueflow.Ref, seen map[ascent]bool) {
	call := valueflow.Outermost(install)
	if c.judged[call] || !typestate.CanFail(call) || call.Mode&ir.Defer != 0 {
		return
	}
	level, isOpen := c.Installer.Confines(install)
	if seen[ascent{call, level}] {
		return
	}
	seen[ascent{call, level}] = true
	if level == evidence.Rejected && !isOpen {
		return
	}
	if live.IsUnlikely(install.Frame) {
		return
	}
	a := afterFailure(c.Subject, call, func(v *program.Value) bool { return c.isFallback(v, call) })
	if level != evidence.Rejected {
		c.judged[call] = true
		c.judge(a, install, level)
		c.checkPreparations(install, level)
	}
	if !a.passesOn {
		return
	}
	for _, caller := range call.Func().Callers {
		if !caller.IsOpaque() && c.Agrees(c.Below(caller, install)) {
			c.ascend(c.Below(caller, install), seen)
		}
	}
}

// isFallback reports whether v is an install that is tried only because another has failed. It is judged in its own right.
func (c *installChecker) isFallback(v, failed *program.Value) bool {
	if !c.installs.RunBy(v) || v.Func() != failed.Func() {
		return false
	}
	isOnlyWay := func(e program.Edge) bool { return !e.Other().Leads(v.Block) }
	return slices.ContainsFunc(failingEdges(failed), isOnlyWay) && isUsed(errorOf(v))
}

func (c *installChecker) judge(a *failurePaths, install valueflow.Ref, level evidence.Level) bool {
	next, how, sure := c.goesOn(a, install)
	if next == nil || a.hasStrictTwin() || c.stopsOnStatus(a) {
		return false
	}
	// A failed attempt to replace the rules, once tools run, leaves the previous ones.
	if next.Op == ir.Return && !c.RunsAtStart(next.Func()) && c.Installer.Replaces(install) {
		sure = evidence.Doubtful
	}
	if next.Op == ir.Return && slices.ContainsFunc(install.Frame.Calls(), (*program.Value).PassesOnlyNil) {
		sure = evidence.Doubtful // a call with no rules may be a clean-up
	}
	t := a.trace()
	if a.call != valueflow.Outermost(install) {
		t.Add(valueflow.Outermost(install), "the install is skipped")
	} else if install.Frame != nil {
		t.Calls(install.Frame.Calls()[1:])
		t.Add(install.Value, "%s is the install that fails", install.Value.CalleeName())
	}
	t.Add(next, "%s %s", next.Func(), how)
	c.found.add(&failOpen{
		call: a.call, lost: install.Value, trace: t, level: min(level, sure),
		outcome: fmt.Sprintf("%s %s without %s", a.call.Func(), how, c.filterName(install)),
		remedy:  "Return the error, or exit, before any tool runs. If running unconfined is ever wanted, make that a setting which the user has to turn on.",
	})
	return true
}

// stopsOnStatus reports whether the failure also shows in another result of the call, on which the function may yet stop.
func (c *installChecker) stopsOnStatus(a *failurePaths) bool {
	here := valueflow.Query{Derive: true, Control: true, Visit: func(s *valueflow.Step) bool { return !s.IsFailure() }}
	isStatus := func(s *valueflow.Step) bool { return a.isOtherResult(s.Value) }
	return slices.ContainsFunc(a.call.Func().Blocks, func(b *program.Block) bool {
		if b.Condition() == nil || !a.reaches(b.Last()) || !slices.ContainsFunc(b.Succs, failsOrExits) {
			return false
		}
		return c.Find(here, valueflow.Ref{Value: b.Condition()}, isStatus) != nil
	})
}

func (c *installChecker) filterName(install valueflow.Ref) string {
	switch {
	case c.Row(install.Value, nil, model.Attach) != nil:
		return "its BPF filter"
	case c.Row(install.Value, nil, model.MapPut) != nil:
		return "the entry that denies"
	case c.Row(install.Value, nil, model.Restrict, model.RestrictThread) != nil:
		return "its filter"
	}
	return "its firewall rules"
}

// goesOn returns the instruction by which a function carries on as if the call had succeeded, and how well that is shown.
func (c *installChecker) goesOn(a *failurePaths, install valueflow.Ref) (next *program.Value, how string, level evidence.Level) {
	fn := a.call.Func()
	starts := func(v *program.Value) bool { return c.StartsTool(v) && !c.precedesFailure(v, a.call) }
	if i := slices.IndexFunc(a.calls, starts); i >= 0 {
		return a.calls[i], "starts the tool", evidence.Certain
	}
	cleansUp := func(v *program.Value) bool { return a.isOnlyOnFailure(v.Block) && len(a.returns) == 0 }
	if i := slices.IndexFunc(a.calls, func(v *program.Value) bool { return c.runs(v) && !cleansUp(v) }); i >= 0 {
		return a.calls[i], "goes on to run", evidence.Certain
	}
	switch {
	case len(a.returns) == 0, c.runsAfter(a.call):
		return nil, "", evidence.Rejected
	case slices.ContainsFunc(fn.Params, live.IsPeer), isMain(fn):
		return nil, "", evidence.Rejected // it has answered the request, or ended the program
	case c.tellsByResult(a) && !c.isResultIgnored(install):
		return a.returns[0], "returns", evidence.Doubtful
	case fn.ReturnsStatus():
		return a.returns[0], "reports success", evidence.Certain
	case c.IsLive(a.call) || c.callersRun(fn, map[*program.Func]bool{}):
		return a.returns[0], "returns", evidence.Certain
	case c.Row(install.Value, nil, model.MapPut) != nil:
		return a.returns[0], "returns", evidence.Certain // the filter that reads the map serves by itself
	}
	return a.returns[0], "returns", evidence.Doubtful
}

// precedesFailure reports whether a call is made on the way out with the error of one that has failed. It is
// assumed to clean up, even if it goes through a helper that runs any command, and so may start a tool:
//
//	if err != nil { cleanup(); return err }
func (c *installChecker) precedesFailure(call, failed *program.Value) bool {
	if len(call.Users()) > 0 || !call.Block.ReturnsFailure() {
		return false
	}
	results := call.Block.Last().Args
	return isComputedFrom(c.Subject, results[len(results)-1], failed)
}

// tellsByResult reports whether an error branch returns a result of its own, by which the caller may know of the failure.
func (c *installChecker) tellsByResult(a *failurePaths) bool {
	return slices.ContainsFunc(a.returns, func(ret *program.Value) bool {
		return slices.ContainsFunc(ret.Args, func(result *program.Value) bool {
			if result.Type.IsStatus() {
				return false
			}
			if a.isOnlyOnFailure(ret.Block) || c.notesFailureIn(a, result) {
				return true
			}
			return result.Type.Kind == ir.Bool && c.dependsOnCall(a, result)
		})
	})
}

// dependsOnCall reports whether a value is made from a result of the call, or chosen by one.
func (c *installChecker) dependsOnCall(a *failurePaths, v *program.Value) bool {
	here := valueflow.Query{Derive: true, Control: true, Visit: func(s *valueflow.Step) bool { return s.Frame == nil }}
	return c.Find(here, valueflow.Ref{Value: v}, func(s *valueflow.Step) bool { return s.Site() == a.call }) != nil
}

// notesFailureIn reports whether an error branch writes to a field of a struct, such as a report of what is enforced.
func (c *installChecker) notesFailureIn(a *failurePaths, result *program.Value) bool {
	return slices.ContainsFunc(c.WritesTo(c.PlaceOf(result).Root), func(w *valueflow.Write) bool {
		return w.Path.HasOwnField() && w.At.Func() == result.Func() && a.isOnlyOnFailure(w.At.Block)
	})
}

// isResultIgnored reports whether some caller drops all the results of the function, although the install is certain to confine there.
func (c *installChecker) isResultIgnored(install valueflow.Ref) bool {
	return slices.ContainsFunc(valueflow.Outermost(install).Func().Callers, func(caller *program.Value) bool {
		if caller.IsOpaque() || len(caller.Users()) > 0 {
			return false
		}
		level, _ := c.Installer.Confines(c.Below(caller, install))
		return level == evidence.Certain
	})
}

func (c *installChecker) runs(v *program.Value) bool {
	if !v.IsCall() {
		return false
	}
	return c.StartsTool(v) || c.running.RunBy(v)
}

// runsAfter reports whether the function of a call can go on to run a tool or to serve.
func (c *installChecker) runsAfter(call *program.Value) bool {
	return slices.ContainsFunc(call.Func().Values, func(v *program.Value) bool { return v != call && c.runs(v) && call.Precedes(v) })
}

func (c *installChecker) callersRun(fn *program.Func, seen map[*program.Func]bool) bool {
	if seen[fn] {
		return false
	}
	seen[fn] = true
	return slices.ContainsFunc(fn.Callers, func(call *program.Value) bool {
		if call.Mode&(ir.Defer|ir.Go) != 0 || call.IsOpaque() {
			return false
		}
		return c.runsAfter(call) || c.callersRun(call.Func(), seen)
	})
}

// checkPreparations judges the calls whose failure skips an install. A call whose results the install
// does not use is assumed to probe for a feature, and is judged only in a strict run.
func (c *installChecker) checkPreparations(install valueflow.Ref, level evidence.Level) {
	call := valueflow.Outermost(install)
	for _, v := range call.Func().Values {
		if !v.IsCall() || !typestate.CanFail(v) || !v.Dominates(call) {
			continue
		}
		if c.judged[v] || c.installs.Has(v) {
			continue
		}
		skips := slices.ContainsFunc(failingEdges(v), func(e program.Edge) bool { return !e.Leads(call.Block) && !e.To().ReturnsFailure() })
		if !skips {
			continue
		}
		if !c.Strict && !c.feeds(v, call) {
			continue
		}
		c.judged[v] = c.judge(afterFailure(c.Subject, v, func(other *program.Value) bool { return c.isFallback(other, v) }), install, level)
	}
}

func (c *installChecker) feeds(source, call *program.Value) bool {
	return slices.ContainsFunc(call.Args, func(arg *program.Value) bool { return isComputedFrom(c.Subject, arg, source) })
}
