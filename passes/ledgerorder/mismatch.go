package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/names"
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
		isSeen := func(op *ledger.Op) bool {
			return slices.ContainsFunc(op.Content.Calls, func(s *valueflow.Step) bool {
				return s.Site().Symbol == site.Value.Symbol && !valueflow.Precedes(op.At, s.With(s.Site())) || s.Site() == site.Value && site.Value.Block.Loop() != nil
			})
		}
		// A store that tidies each key as it takes it keeps its own spelling, and changes no grant.
		isStoresOwn := site.Frame != nil && p.Row(site.Value, site.Frame, model.Relocate) == nil && belowRecord(p, op, site)
		if !slices.ContainsFunc(p.records, isSeen) && !isStoresOwn && slices.ContainsFunc(p.Installer.ContentOf(site).Inputs, op.Content.Holds) {
			return call
		}
	}
	return nil
}

// additionAfter returns a store that adds to the very object that was recorded, once that is done.
func (p *proof) additionAfter(op *ledger.Op) *program.Value {
	for _, s := range p.install.Grant.Additions {
		site := s.With(s.Write.At)
		inRecorded := slices.ContainsFunc(op.Content.Additions, func(recorded *valueflow.Step) bool { return recorded.Write == s.Write && recorded.Frame == s.Frame })
		if inRecorded && valueflow.Precedes(op.At, site) && !valueflow.Precedes(site, op.At) && !belowRecord(p, op, site) && valueflow.Precedes(site, p.install.At) {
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

// omitted names a part of the grant that says who or where, and is in no record.
func (p *proof) omitted() string {
	if slices.ContainsFunc(p.records, func(op *ledger.Op) bool { return op.Content.IsPartial }) {
		return ""
	}
	isRecorded := func(leaf *valueflow.Step) bool {
		return slices.ContainsFunc(p.records, func(op *ledger.Op) bool { return op.Content.Holds(leaf) || p.holdsRaw(op, leaf) })
	}
	keys := p.install.Keys
	for i, key := range keys {
		// Any key but that of a plain set says whose rules these are.
		inputs := p.Installer.ContentOf(key).Inputs
		isInnermost := i == len(keys)-1 && p.install.Verb == "adds to" && p.install.At.Value.Op != ir.Store
		if len(inputs) > 0 && !slices.ContainsFunc(inputs, isRecorded) && (key.Value.Type.Kind != ir.Int || !isInnermost) {
			return p.Argument(key).Value.String()
		}
	}
	for _, leaf := range p.install.Grant.Inputs {
		if name := partName(leaf); name != "" && !isRecorded(leaf) && !p.isPartlyRecorded(leaf, name) {
			return name
		}
	}
	for _, leaf := range p.install.Grant.Constants {
		if p.isAddedHost(leaf) && !slices.ContainsFunc(p.records, func(op *ledger.Op) bool {
			return slices.ContainsFunc(op.Content.Constants, func(s *valueflow.Step) bool { return s.Value.Text() == leaf.Value.Text() })
		}) {
			return leaf.Value.String()
		}
	}
	for _, leaf := range p.install.Grant.Ambient {
		if add := appendOn(leaf); add != nil && !isRecorded(leaf) && p.extendsGrant(add) {
			return leaf.Value.String() + leaf.Path.String()
		}
	}
	return ""
}

// holdsRaw reports whether a record keeps the bytes that a leaf is decoded from.
func (p *proof) holdsRaw(op *ledger.Op, leaf *valueflow.Step) bool {
	if !leaf.IsOutput() || leaf.Write.Value == nil || slices.ContainsFunc(op.Content.Inputs, func(s *valueflow.Step) bool { return s.Value == leaf.Value }) {
		return false
	}
	return slices.ContainsFunc(p.Installer.ContentOf(leaf.With(leaf.Write.Value)).Subject(), op.Content.Holds)
}

// partName returns the name of an input that is a tool's identity or a destination, or "".
func partName(leaf *valueflow.Step) string {
	aliases := []string{leaf.Value.Name()}
	if last := leaf.Path.LastField(); last != nil {
		aliases = []string{last.Head.Base()}
	} else if kind := leaf.Value.Type.Deref().Kind; kind == ir.Struct && !leaf.Value.Type.IsLibrary() || kind == ir.Interface {
		return ""
	}
	if args := leaf.Site().Arguments(); leaf.Site().IsCall() && len(args) == 1 && args[0].Op == ir.Const {
		aliases = append(aliases, args[0].Text())
	}
	for _, name := range aliases {
		if names.IsGrantee(name) || names.IsGranted(name) {
			return name
		}
	}
	return ""
}

// isPartlyRecorded reports whether a record names the tool in some other way than the install does.
func (p *proof) isPartlyRecorded(leaf *valueflow.Step, name string) bool {
	return names.IsGrantee(name) && slices.ContainsFunc(p.records, func(op *ledger.Op) bool {
		return slices.ContainsFunc(slices.Concat(op.Content.Inputs, op.Content.Ambient), func(s *valueflow.Step) bool {
			return names.IsGrantee(partName(s)) || s.Value == leaf.Value && s.Path != nil && names.IsIdentifier(s.Path.String())
		})
	})
}

func (p *proof) isAddedHost(leaf *valueflow.Step) bool {
	add := appendOn(leaf)
	return add != nil && leaf.Value.Type.Kind == ir.String && len(names.Words(leaf.Value.Text())) > 1 && p.extendsGrant(add) && !p.install.Kernel
}

// appendOn returns the append by which a leaf joins a list.
func appendOn(leaf *valueflow.Step) *valueflow.Step {
	for _, s := range leaf.Chain() {
		if s.From != nil && s.From.Value.IsBuiltin("append") {
			if s.Value == s.From.Value.Args[1] {
				return s.From
			}
			return nil
		}
	}
	return nil
}

// extendsGrant reports whether an append adds to the recorded list, beside the record and after it.
func (p *proof) extendsGrant(add *valueflow.Step) bool {
	base := p.Installer.ContentOf(add.Arg(0))
	return len(base.Policy) == 0 && add.Value.Type == add.Start().Value.Type && slices.ContainsFunc(p.records, func(op *ledger.Op) bool {
		site := add.With(add.Value)
		return slices.ContainsFunc(base.Inputs, op.Content.Holds) && valueflow.Precedes(op.At, site) && !belowRecord(p, op, site)
	})
}
