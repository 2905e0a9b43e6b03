package why

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/ir"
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

// stopAtFailure says why the failure of a call is not seen to leave a tool unconfined.
func (x *explainer) stopAtFailure(call *program.Value) string {
	if program.NewSites(x.Installer.ConfiningCalls()...).RunBy(call) {
		return fmt.Sprintf("if %s fails, a kernel or firewall install is lost, but no tool is seen to run without it; "+
			"a firewall rule counts only if its constant words drop or divert egress, and a setting, another install or "+
			"a test for one kind of error excuses the failure", call.CalleeName())
	}
	return fmt.Sprintf("if %s fails, nothing is seen to be let through: its result is not followed into rules that deny, or into an allow list "+
		"that allows all when empty; a failure is not followed through a field, a channel or a boolean result", call.CalleeName())
}
