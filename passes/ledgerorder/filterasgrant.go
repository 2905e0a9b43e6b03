package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkFilterAsGrant finds, under -strict, code that infers a grant from what the filter permits, instead of asking the ledger.
func checkFilterAsGrant(s *check.Subject) {
	if !s.Strict {
		return
	}
	for _, e := range s.Escalations() {
		for _, in := range e.Installs {
			for _, op := range e.Records[in] {
				checkShortcut(s, in, op)
			}
		}
	}
	for _, fn := range s.Funcs {
		if len(fn.Results) > 0 && names.IsAttribution(fn.Name()) {
			checkAttribution(s, fn)
		}
	}
}

// checkAttribution finds a function, named for saying what was granted, whose result depends on the filter and not on the ledger.
func checkAttribution(s *check.Subject, fn *program.Func) {
	if !s.Ledgers.HasLedger(fn.Pkg) || consultsLedger(s, fn) {
		return
	}
	for _, ret := range fn.Returns {
		if read := readsFilter(s, valueflow.Ref{Value: ret.Args[0]}, true); read != nil && !ret.Args[0].Type.IsError() {
			reportFilterAsGrant(s, read, fmt.Sprintf("%s says what was granted from what the filter permits, and never asks the ledger", fn))
			return
		}
	}
}

// checkShortcut finds a branch that answers a request for a grant with success because the filter already permits it.
func checkShortcut(s *check.Subject, in *install.Install, op *ledger.Op) {
	_, record := valueflow.Diverge(in.At, op.At)
	for _, edge := range record.Value.Block.AllControls() {
		around := edge.Other()
		if around.Leads(record.Value.Block) || s.Refusal(around.To()) != nil {
			continue
		}
		if !around.SucceedsAround(record.Value.Block) || consultsLedger(s, edge.From.Func) {
			continue
		}
		if read := readsFilter(s, record.With(edge.From.Condition()), false); read != nil {
			reportFilterAsGrant(s, read, fmt.Sprintf("%s answers as if the grant were on record because %s already permits it", edge.From.Func, in.Target))
		}
	}
}

// stepsToFilter bounds the search from a condition to the read of the filter, which lies near.
const stepsToFilter = 1000

// readsFilter returns the step, in the function of ref, by which its value depends on the policy in force.
func readsFilter(s *check.Subject, ref valueflow.Ref, byControl bool) *valueflow.Step {
	found := s.Find(valueflow.Query{Derive: true, Control: true, Share: true, Limit: stepsToFilter}, ref, func(step *valueflow.Step) bool {
		if step.Value.Op != ir.Field {
			return false
		}
		cell := s.Policy.Cell(step.Value.Symbol)
		return cell != nil && !cell.Holder
	})
	if found == nil && byControl {
		for _, b := range ref.Value.Func().Blocks {
			if cond := b.Condition(); cond != nil && found == nil {
				found = readsFilter(s, ref.With(cond), false)
			}
		}
	}
	return found
}

// consultsLedger reports whether fn asks a store, or something named for a ledger, a question.
func consultsLedger(s *check.Subject, fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		switch {
		case !v.IsCall(), len(v.ResultTypes()) == 0:
			return false
		case v.Type.IsError(), v.Type.Kind == ir.Invalid, s.Row(v, nil, model.Write) != nil:
			return false // it returns no answer
		case s.Row(v, nil, model.Restore, model.ReadFile, model.Query) != nil:
			return true
		}
		return v.Mode&ir.Receiver != 0 && names.IsLedger(v.Args[0].String()+" "+v.Args[0].Type.Name())
	})
}

func reportFilterAsGrant(s *check.Subject, read *valueflow.Step, message string) {
	// The finding lies in the function that acts on the read, or in its caller if that makes the read.
	stack := valueflow.Stack(read.Ref)
	site := stack[min(len(stack), len(valueflow.Stack(read.Start().Ref)))-1].Value
	var t check.Trace
	t.Add(read.Value, "%s is the filter, which may permit this for other reasons", read.Value.Symbol)
	s.Report(site, finding.Finding{
		Confidence: evidence.Confidence(s.Policy.Cell(read.Value.Symbol).Level()),
		Rule:       "filter-as-grant",
		Message:    message,
		Trace:      t,
		Remedy:     "Look the grant up in the ledger, and record it if it is not there.",
	})
}
