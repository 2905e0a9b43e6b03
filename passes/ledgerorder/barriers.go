package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

func (r *resumption) isBarrier(v *program.Value) bool {
	if !v.IsCall() || r.Withdraws("barrier", v) {
		return false
	}
	isOwn := v.Op == ir.Apply || v.Symbol.Pkg != nil
	return r.Declares("barrier", v) || r.Row(v, nil, model.Barrier) != nil || isOwn && names.IsBarrier(names.Called(v))
}

// barrierFor names the barrier that the program has for an install, or returns "".
// It has one if a package on the way to the install calls or declares one.
func (r *resumption) barrierFor(p *proof) string {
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
		if v := ref.Value; v.IsCall() && v.Op != ir.Apply && v.Mode&ir.Receiver != 0 && !v.Args[0].Type.IsLibrary() {
			for _, m := range v.Args[0].Type.Deref().Methods {
				if names.IsBarrier(m.Name) && m.Name != v.Symbol.Base() && (m.Symbol == nil || m.Symbol.Func == nil || len(m.Symbol.Func.Callers) == 0) {
					return m.Name
				}
			}
		}
	}
	return ""
}

// shutsDown reports whether fn waits only so that it can end: it closes or kills something, and installs nothing.
func (r *resumption) shutsDown(fn *program.Func) bool {
	return !r.Installer.MayInstall(fn) && slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.IsBuiltin("close") || r.Row(v, nil, model.Close, model.Kill) != nil
	})
}
