package why

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// handledCall returns the call whose failure the line deals with: it tests that error, or lies in its branch. Otherwise it returns nil.
func (x *explainer) handledCall() *program.Value {
	if !x.isLine {
		return nil
	}
	for _, v := range x.focus {
		if call := testedCall(v); call != nil {
			return call
		}
	}
	for _, edge := range x.focus[0].Block.AllControls() {
		test := edge.From.Condition()
		if call := testedCall(test); call != nil && edge.True == (test.Text() == "!=") {
			return call
		}
	}
	return nil
}

// testedCall returns the call whose error v compares with nil, or nil.
func testedCall(v *program.Value) *program.Value {
	if v == nil || v.Op != ir.Binary {
		return nil
	}
	if !v.Args[0].Type.IsStatus() || !v.Args[1].IsZero() {
		return nil
	}
	if call, _ := v.Args[0].Plain().Source(); call.IsCall() {
		return call
	}
	return nil
}

// failingCall returns the call that can fail, if the place is one line that has one.
func (x *explainer) failingCall() *program.Value {
	i := slices.IndexFunc(x.focus, func(v *program.Value) bool { return v.IsCall() && typestate.CanFail(v) })
	if i < 0 || !x.isLine {
		return nil
	}
	return x.focus[i]
}

// failureLead says why the failure of the line's call is not seen to leave a tool unconfined.
// Most lines have a call that can fail, so the lead comes first only if the line tests or drops the error.
func (x *explainer) failureLead() {
	rank, call := 0, x.handledCall()
	if failing := x.failingCall(); failing != nil {
		call = failing
	}
	if call == nil {
		return
	}
	isInstall := program.NewSites(x.Installer.ConfiningCalls()...).RunBy(call)
	switch status := call.Result(len(call.ResultTypes()) - 1); {
	case isPassedOn(status):
		x.lead(maxRank, failOpen, ir.Position{}, "if %s fails, so does %s; ask about the call whose error is dropped", call.CalleeName(), call.Func())
		return
	case !isInstall && slices.Contains(x.focus, call) && status != nil && len(status.Users()) > 0:
		rank = 2
	}
	say := func(text string) { x.lead(rank, failOpen, ir.Position{}, "if %s fails, %s", call.CalleeName(), text) }
	loads := program.NewSites(x.Calls(model.ReadFile, model.Open, model.Decode, model.Restore)...)
	switch {
	case isInstall:
		say("a kernel or firewall install is lost, but no tool is seen to run without it; a firewall rule counts only if " +
			"its constant words drop or divert egress, and a setting, another install or a test for one kind of error excuses the failure")
	case x.IsLive(call) && x.precedesCheck(call) && !loads.RunBy(call):
		say("a later check may be skipped, but that counts only if the call resolves a name or reads the tool's memory for the check, " +
			"or evaluates it; a request or a destination that fails to be read or parsed is not reported")
	default:
		say("nothing is seen to be let through: its result is not seen to become rules that deny, or an allow list that allows all when empty; " +
			"a setting that falls back to its default is neither, and a failure is not followed through a field, a channel or a boolean result")
	}
}

var failOpen = []string{"fail-open"}

// isPassedOn reports whether an error, which may be nil, is returned, or has a branch that returns a failure.
func isPassedOn(status *program.Value) bool {
	return status != nil && slices.ContainsFunc(status.Users(), func(user *program.Value) bool {
		if user.Op == ir.Return {
			return true
		}
		if testedCall(user) == nil || user.Block.Condition() != user {
			return false
		}
		return program.Edge{From: user.Block, True: user.Text() == "!="}.To().ReturnsFailure()
	})
}

// precedesCheck reports whether the function of a call may go on to one of the checks of a decision.
func (x *explainer) precedesCheck(call *program.Value) bool {
	var tests []*program.Value
	for _, d := range x.Decisions {
		for _, c := range d.Checks {
			tests = append(tests, c.Match.Value)
		}
	}
	checks := program.NewSites(tests...)
	return slices.ContainsFunc(call.Func().Values, func(v *program.Value) bool { return checks.RunBy(v) && call.Precedes(v) })
}
