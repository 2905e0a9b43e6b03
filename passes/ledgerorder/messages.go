package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/rule/check"
)

// change says what the install does, as the start of a message.
func (p *proof) change() string {
	site := p.install.At.Value
	return site.Func().String() + " " + p.install.Verb + " " + p.install.Target
}

// recordName returns the call that leads to a record, as the function that also installs makes it.
func (p *proof) recordName(op *ledger.Op) string {
	_, record := valueflow.Diverge(p.install.At, op.At)
	for _, ref := range valueflow.Stack(op.At) {
		if ref.Frame == record.Frame || record.Value == nil {
			if callsLiteral(ref.Value) {
				record.Value = nil // a function literal has no name to give
				continue
			}
			if ref.Value.IsCall() {
				return ref.Value.CalleeName()
			}
			return "the write to " + ref.Value.Args[0].String()
		}
	}
	return op.At.Value.Func().String()
}

func callsLiteral(v *program.Value) bool {
	if v.Op == ir.Call && v.Symbol.Func != nil && v.Symbol.Func.Parent != nil {
		return true
	}
	return v.IsCall() && len(v.Args) > 0 && v.Args[0].Op == ir.Closure
}

// traceTo returns the calls from where the stacks of the install and the record diverge, down to the record.
func (p *proof) traceTo(op *ledger.Op, message string) (t check.Trace) {
	_, record := valueflow.Diverge(p.install.At, op.At)
	t.Calls(op.At.Frame.Calls()[slices.Index(valueflow.Stack(op.At), record):])
	t.Add(op.At.Value, "%s", message)
	return t
}
