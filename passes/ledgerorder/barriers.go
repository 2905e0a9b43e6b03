package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

func (r *resumeChecker) isBarrier(v *program.Value) bool {
	if !v.IsCall() || r.Withdraws("barrier", v) {
		return false
	}
	if r.Declares("barrier", v) || r.Row(v, nil, model.Barrier) != nil {
		return true
	}
	return isOwnCall(v) && names.IsBarrier(names.Called(v))
}

// isOwnCall reports whether a call is of a func value, or of a function or method that the program declares.
func isOwnCall(call *program.Value) bool { return call.Op == ir.Apply || call.Symbol.Pkg != nil }

// barrierFor names the barrier that the program has for an install, or returns "".
// It has one if a package on the way to the install calls or declares one.
func (r *resumeChecker) barrierFor(p *proof) string {
	near := map[*program.Package]bool{}
	for _, ref := range valueflow.Stack(p.install.At) {
		near[ref.Value.Func().Pkg] = true
	}
	for _, v := range r.barriers {
		applies := near[v.Func().Pkg] || r.Declares("barrier", v)
		if applies && !r.shutsDown(v.Func()) && !slices.Contains(p.install.At.Frame.Calls(), v) {
			return names.Called(v)
		}
	}
	for _, ref := range valueflow.Stack(p.install.At) {
		if name := unusedBarrierBeside(ref.Value); name != "" {
			return name
		}
	}
	return ""
}

// unusedBarrierBeside names a barrier method that the receiver of a call has, and that is never seen to be called. It returns "" if there is none.
func unusedBarrierBeside(call *program.Value) string {
	if !call.IsCall() || call.Op == ir.Apply {
		return ""
	}
	if call.Mode&ir.Receiver == 0 || call.Args[0].Type.IsLibrary() {
		return ""
	}
	for _, m := range call.Args[0].Type.Deref().Methods {
		isCalled := m.Symbol != nil && m.Symbol.Func != nil && len(m.Symbol.Func.Callers) > 0
		if !isCalled && m.Name != call.Symbol.Base() && names.IsBarrier(m.Name) {
			return m.Name
		}
	}
	return ""
}

// shutsDown reports whether fn waits only so that it can end: it closes or kills something, and installs nothing.
func (r *resumeChecker) shutsDown(fn *program.Func) bool {
	return !r.Installer.MayInstall(fn) && slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.IsBuiltin("close") || r.Row(v, nil, model.Close, model.Kill) != nil
	})
}
