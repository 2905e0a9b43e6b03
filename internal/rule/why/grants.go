package why

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
)

var ledgerRules = []string{"ledger-*", "swap-race"}

// grantLead says why the nearest write below the place is not reported as a grant.
func (x *explainer) grantLead() {
	write, calls := x.nearest(func(v *program.Value) bool { return x.judged[v] || x.policyWrittenBy(v) != nil })
	if write == nil {
		x.otherWriteLead()
		return
	}
	say := func(format string, args ...any) { x.lead(calls, ledgerRules, write.Pos(), format, args...) }
	switch {
	case x.has("install", certain) && x.has("ledger", yes):
		say("the grant is seen to be recorded in time, by the ledger above; if that is no ledger, mark it //policylint:not ledger")
	case x.has("install", certain):
		say("the policy is seen to be widened, but that is reported elsewhere, or taken for a replay of the ledger or for a path that cannot run")
	case x.has("install", evidence.Doubtful.String()):
		say("the install or its entry point is only doubtful, so its findings have low confidence")
	case x.has("install", no):
		say("the change is not seen to widen the policy of a tool that is running")
	case x.has("live", no):
		say("%s is policy, but the code is not seen to run while a tool does, so the write is no grant", x.policyWrittenBy(write))
	default:
		say("%s is policy, but %s is not seen to write the memory that a decision reads; it may write another object or an array, "+
			"or lie too many calls below its entry point", x.policyWrittenBy(write), write.Func())
	}
}

// otherWriteLead speaks of the nearest write where none is to policy.
func (x *explainer) otherWriteLead() {
	write, calls := x.nearest(func(v *program.Value) bool { return len(x.cellsWrittenBy(v)) > 0 })
	if write == nil || len(x.holders) > 0 {
		return
	}
	cell := x.cellsWrittenBy(write)[0]
	if x.has("live", no) {
		x.lead(calls+2, ledgerRules, write.Pos(), "%s is written, but no decision is seen to read it, and the code is not seen to run while a tool does", cell)
	} else {
		x.lead(2*calls+1, ledgerRules, write.Pos(), "%s is written while tools run, but no decision is seen to read it, so that is no grant", cell)
	}
}

// policyWrittenBy returns a field or variable of the policy that v writes, or nil.
func (x *explainer) policyWrittenBy(v *program.Value) *program.Symbol {
	cells := x.cellsWrittenBy(v)
	if i := slices.IndexFunc(cells, func(cell *program.Symbol) bool { return x.Policy.Cell(cell) != nil }); i >= 0 {
		return cells[i]
	}
	return nil
}

// unjudgedWriter returns the nearest function that writes policy by no install, or nil.
func (x *explainer) unjudgedWriter() *program.Func {
	write, calls := x.nearest(func(v *program.Value) bool { return !x.judged[v] && x.policyWrittenBy(v) != nil })
	if write == nil || calls > maxRank {
		return nil
	}
	return write.Func().Outermost()
}

// holderLead speaks of what the place replaces or gives to a tool.
func (x *explainer) holderLead() {
	shared := []string{"policy-shared"}
	if len(x.holders) == 0 {
		if slices.ContainsFunc(x.givenAway(), func(v *program.Value) bool { return !v.Type.IsBasic() && !v.Type.IsContext() }) {
			x.lead(1, shared, ir.Position{}, "a tool may get a value here, but no memory that a decision reads is seen to be writable through it")
		}
		return
	}
	h, rules := x.holders[0], ledgerRules
	if h.writer != x.fn {
		rules = shared
	}
	x.lead(0, rules, ir.Position{}, "%s replaces %s, which is not policy but only leads to %s; policy ends at the object that owns the rules, "+
		"so the replacement of a registry or a tool that holds that object is not seen", h.writer, h.field, h.rules)
}
