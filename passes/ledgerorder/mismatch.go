package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/ledger"
)

// mismatch finds a record that does not describe what is installed.
func mismatch(p *proof) *flaw {
	f := &flaw{rule: "ledger-mismatch", remedy: "Settle the final grant first, then pass that same value, with the tool that it is for, to both the record and the change."}
	if f.record = p.emptyRecord(); f.record != nil {
		f.message = fmt.Sprintf("%s, but the record from %s holds nothing of the grant", p.change(), p.recordName(f.record))
		f.before = p.traceTo(f.record, "nothing written here comes from the grant")
		return f
	}
	at, ok := p.arrival(durable)
	if !ok || p.Ledgers.IsReadBy(at.op, p.install) {
		return nil
	}
	f.record, f.before = at.op, p.traceTo(at.op, "the grant is recorded here")
	if change := p.changeAfter(at.op); change != nil {
		f.message = fmt.Sprintf("%s, but %s changes the grant, and %s records it as it was before", p.change(), change.Site().CalleeName(), p.recordName(at.op))
		f.before.Add(change.Site(), "what is installed goes through %s; what is recorded does not", change.Site().CalleeName())
		return f
	}
	if addition := p.additionAfter(at.op); addition != nil {
		f.message = fmt.Sprintf("%s, but the grant is extended after %s has recorded it", p.change(), p.recordName(at.op))
		f.before.Add(addition, "this adds to what was recorded")
		return f
	}
	if part := p.omitted(); part != "" {
		f.message = fmt.Sprintf("%s, but the record from %s leaves out %s", p.change(), p.recordName(at.op), part)
		f.before = p.traceTo(at.op, "this record does not hold "+part)
		return f
	}
	return nil
}

// emptyRecord returns a durable write that is made before the install and looks like its record, if there is no better one.
func (p *proof) emptyRecord() *ledger.Op {
	if len(p.records) > 0 {
		return nil
	}
	for _, op := range p.entry.Ledger {
		change, record := valueflow.Diverge(p.install.At, op.At)
		if op.Content == nil || op.Kind < ledger.Stages || !op.IsNamedAt(record) {
			continue
		}
		if change.Value.Func() == record.Value.Func() && record.Value.Dominates(change.Value) {
			return op
		}
	}
	return nil
}

// changeAfter returns a call that respells or extends the grant, where the record does not see its result.
func (p *proof) changeAfter(op *ledger.Op) *valueflow.Step {
	for _, call := range p.install.Grant.Calls {
		site := call.With(call.Site())
		if p.Row(site.Value, site.Frame, model.Canonicalize) == nil {
			continue
		}
		isSeen := func(op *ledger.Op) bool { return isMadeBy(op, site) }
		if slices.ContainsFunc(p.records, isSeen) || p.normalizesKey(op, site) {
			continue
		}
		if slices.ContainsFunc(p.Installer.ContentOf(site).Inputs, op.Content.Holds) {
			return call
		}
	}
	return nil
}

// isMadeBy reports whether the content of a record goes through a call, or through an earlier call of the same function.
func isMadeBy(op *ledger.Op, call valueflow.Ref) bool {
	return slices.ContainsFunc(op.Content.Calls, func(s *valueflow.Step) bool {
		if s.Site() == call.Value && call.Value.Block.Loop() != nil {
			return true
		}
		return s.Site().Symbol == call.Value.Symbol && !valueflow.Precedes(op.At, s.With(s.Site()))
	})
}

// normalizesKey reports whether a call only respells the grant inside the installing helper, which changes nothing that is granted:
//
//	func (s *Set) Add(host string) { s.m[strings.ToLower(host)] = true }
func (p *proof) normalizesKey(op *ledger.Op, call valueflow.Ref) bool {
	return call.Frame != nil && p.Row(call.Value, call.Frame, model.Relocate) == nil && belowRecord(p, op, call)
}

// additionAfter returns a store that adds to the very object that was recorded, once that is done.
func (p *proof) additionAfter(op *ledger.Op) *program.Value {
	for _, s := range p.install.Grant.Additions {
		site := s.With(s.Write.At)
		isSame := func(recorded *valueflow.Step) bool { return recorded.Write == s.Write && recorded.Frame == s.Frame }
		if !slices.ContainsFunc(op.Content.Additions, isSame) {
			continue
		}
		if !valueflow.Precedes(op.At, site) || valueflow.Precedes(site, op.At) {
			continue
		}
		if !belowRecord(p, op, site) && valueflow.Precedes(site, p.install.At) {
			return s.Write.At
		}
	}
	return nil
}

// belowRecord reports whether site runs within the call that installs, rather than beside the record.
func belowRecord(p *proof, op *ledger.Op, site valueflow.Ref) bool {
	change, _ := valueflow.Diverge(p.install.At, op.At)
	return slices.Contains(valueflow.Stack(site), change)
}
