package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/rule/check"
)

// missing finds a path that reaches the install with no record at all.
func missing(p *proof) *flaw {
	if _, ok := p.arrival(unrecorded); !ok || p.emptyRecord() != nil {
		return nil
	}
	f := unrecordedFlaw(p)
	if i := slices.IndexFunc(p.records, func(op *ledger.Op) bool { return valueflow.Precedes(op.At, p.install.At) }); i >= 0 {
		f.record = p.records[i]
		f.message = fmt.Sprintf("%s on a path that skips the record made by %s", p.change(), p.recordName(f.record))
		f.remedy = "Record the grant on that path too, or refuse it there."
		f.before = p.skip(f.record)
	}
	return f
}

func unrecordedFlaw(p *proof) *flaw {
	return &flaw{
		rule:    "ledger-missing",
		message: fmt.Sprintf("%s while tools run, and nothing records the grant", p.change()),
		remedy:  "Before this, append who is granted what to a file and Sync it, or commit it to a database; if that fails, return without changing the rules. Hold one mutex over the record and every change.",
	}
}

// skip returns the branch by which a path can miss a record and still go on to the install.
func (p *proof) skip(op *ledger.Op) (t check.Trace) {
	change, record := valueflow.Diverge(p.install.At, op.At)
	stack := valueflow.Stack(op.At)
	for _, ref := range stack[slices.Index(stack, record):] {
		for _, edge := range ref.Value.Block.AllControls() {
			var skips bool
			if ref == record {
				skips = skipsTo(edge.Other(), record.Value, change.Value)
			} else {
				skips = edge.Other().SucceedsAround(ref.Value.Block)
			}
			if skips {
				t.Add(edge.From.Condition(), "one way from here does not reach %s", p.recordName(op))
				return t
			}
		}
		if ref != op.At {
			t.Calls([]*program.Value{ref.Value})
		}
	}
	return p.traceTo(op, "the record is written here, but not on every path")
}

// skipsTo reports whether an edge, out of a branch that lies on every way to the install, goes there without the record.
func skipsTo(edge program.Edge, record, install *program.Value) bool {
	if !edge.Leads(install.Block) || !edge.From.Dominates(install.Block) {
		return false
	}
	return !edge.Leads(record.Block) || edge.From.Loop() != nil
}
