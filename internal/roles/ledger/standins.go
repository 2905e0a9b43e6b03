package ledger

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
)

// standsForLedger reports whether a dynamic call with no known target is assumed to store its arguments, going by its name and its results.
func (r *Finder) standsForLedger(call *program.Value) bool {
	if !isOwnDynamicCall(call) && !r.picksBackend(call) {
		return false
	}
	if len(call.Arguments()) == 0 || r.declared.Withdraws("ledger", call.Symbol) {
		return false
	}
	holder, method := call.Args[0], names.Called(call)
	owner := holder.Type.Name() + " " + holder.String()
	if names.IsLedgerMethod(owner, method) {
		return true
	}
	if names.IsOtherService(holder.Type.Name(), method) || r.enforces(holder.Type) {
		return false
	}
	results := call.ResultTypes()
	canFail := len(results) > 0 && results[len(results)-1].IsError()
	if call.Op == ir.Invoke && len(results) == 1 {
		return canFail
	}
	return names.IsRecording(method) && canFail
}

// enforces reports whether the user declares a method of an interface to be an install. Its other methods are then those of an enforcer too.
func (r *Finder) enforces(iface *program.Type) bool {
	if len(r.declared) == 0 || iface.Symbol == nil {
		return false
	}
	return slices.ContainsFunc(iface.Methods, func(m program.Method) bool {
		return r.declared.Gives("install", r.Member(iface.Symbol, m.Name))
	})
}

// hasManyBackends reports whether a call is through an interface with so many implementations that it is judged as if none were in sight.
func hasManyBackends(call *program.Value) bool { return call.Op == ir.Invoke && call.IsGuessed() }

// picksBackend reports whether such a call may write to a file or a database.
func (r *Finder) picksBackend(call *program.Value) bool {
	return hasManyBackends(call) && slices.ContainsFunc(call.Callees(), r.writing.ReachedBy)
}

// isOwnDynamicCall reports whether a call is through one of the program's own interfaces or func values, with no target in sight, and not to a tool.
func isOwnDynamicCall(call *program.Value) bool {
	if call.Op == ir.Call || !call.IsOpaque() {
		return false
	}
	if call.Op == ir.Invoke && call.Symbol.Pkg == nil {
		return false
	}
	return !call.Args[0].Type.IsLibrary() && !tool.IsExtensionPoint(call.Args[0].Type)
}

// remembers reports whether an instruction adds to a list or map that stands for a ledger.
func (r *Finder) remembers(v *program.Value) bool {
	if !install.IsAddition(v) {
		return false
	}
	w := r.WritesBy(v)[0]
	if w.IsLocal() {
		return false // a new object, such as a copy, is no store yet
	}
	last := w.Path.LastField()
	if last == nil || r.policy.Cell(last.Head) != nil || r.declared.Withdraws("ledger", last.Head) {
		return false
	}
	if v.Op == ir.Update && v.Args[2].Op == ir.Binary {
		return false // a count
	}
	if names.IsPlainlyLedger(last.Head.Name) || implementsLedger(v.Func()) {
		return true
	}
	liesBeside := func(c *policy.Cell) bool { return !c.Holder && c.Symbol != nil && c.Symbol.Pkg == last.Head.Pkg }
	return names.IsLedger(last.Head.Name) && slices.ContainsFunc(r.policy.Cells, liesBeside)
}

// implementsLedger reports whether fn is a method, such as "Append(...) error", that is called through an interface.
func implementsLedger(fn *program.Func) bool {
	if len(fn.Results) != 1 || !fn.Results[0].IsError() || !names.IsRecording(fn.Name()) {
		return false
	}
	return slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return call.Op == ir.Invoke })
}

// isLogger reports whether fn is the program's own diagnostic logger: it returns nothing, and prints any values or is named for a level.
func isLogger(fn *program.Func) bool {
	if len(fn.Results) > 0 || len(fn.Params) == 0 {
		return false
	}
	if last := fn.Params[len(fn.Params)-1].Type; last.Kind == ir.Slice && last.Elem.IsAny() {
		return !names.IsLedger(fn.Symbol.Name)
	}
	return names.IsLogging(fn.Pkg.Name, fn.Symbol.Qualifier(), fn.Name())
}

// namesLedger reports whether what an instruction calls, or works on, is named for keeping records.
func namesLedger(at valueflow.Ref) bool {
	v := at.Value
	if len(v.Args) > 0 && len(v.Callees()) == 0 && names.IsLedger(v.Args[0].String()) {
		return true
	}
	if !v.IsCall() {
		return false
	}
	if names.IsLedger(v.CalleeName()) {
		return true
	}
	return !v.IsOpaque() && names.IsSaving(names.Called(v))
}

// IsNamedAt reports whether a call on the way to an operation is itself made to keep a record, and does not just happen to save something further down.
func (op *Op) IsNamedAt(call valueflow.Ref) bool {
	if !op.IsNamed {
		return false
	}
	return call.Value == op.At.Value || call.Frame == op.At.Frame.Caller || namesLedger(call)
}
