package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/words"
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
	if !ok || p.install.Reads(at.op.Paths) {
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
func (p *proof) emptyRecord() *roles.LedgerOp {
	if len(p.records) > 0 {
		return nil
	}
	for _, op := range p.episode.Ledger {
		install, record := valueflow.Diverge(p.install.At, op.At)
		looksLikeRecord := op.Content != nil && op.IsNamed && op.Kind >= roles.Stages
		if looksLikeRecord && install.Value.Func() == record.Value.Func() && record.Value.Dominates(install.Value) {
			return op
		}
	}
	return nil
}

// changeAfter returns a call that respells or extends the grant, where the record does not see its result.
func (p *proof) changeAfter(op *roles.LedgerOp) *valueflow.Step {
	for _, call := range p.install.Grant.Calls {
		site := call.With(call.Site())
		if p.Row(site.Value, site.Frame, model.Canonicalize) == nil {
			continue
		}
		isSeen := func(op *roles.LedgerOp) bool {
			return slices.ContainsFunc(op.Content.Calls, func(s *valueflow.Step) bool {
				return s.Site().Symbol == site.Value.Symbol && !valueflow.Precedes(op.At, s.With(s.Site())) || s.Site() == site.Value && site.Value.Block.Loop() != nil
			})
		}
		// A store that tidies each key as it takes it keeps its own spelling, and changes no grant.
		isStoresOwn := site.Frame != nil && !relocating.Starts(site.Value.Symbol.Base()) && belowRecord(p, op, site)
		if !slices.ContainsFunc(p.records, isSeen) && !isStoresOwn && slices.ContainsFunc(p.ContentOf(site).Inputs, op.Content.Holds) {
			return call
		}
	}
	return nil
}

// relocating names the functions that turn a path into another, rather than respell it.
var relocating = words.Of("eval abs dir")

// additionAfter returns a store that adds to the very object that was recorded, once that is done.
func (p *proof) additionAfter(op *roles.LedgerOp) *program.Value {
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
func belowRecord(p *proof, op *roles.LedgerOp, site valueflow.Ref) bool {
	install, _ := valueflow.Diverge(p.install.At, op.At)
	return slices.Contains(valueflow.Stack(site), install)
}

// omitted names a part of the grant that says who or where, and is in no record.
func (p *proof) omitted() string {
	isRecorded := func(leaf *valueflow.Step) bool {
		return slices.ContainsFunc(p.records, func(op *roles.LedgerOp) bool { return op.Content.Holds(leaf) || p.holdsRaw(op, leaf) })
	}
	keys := p.install.Keys
	for i, key := range keys {
		// Any key but that of a plain set says whose rules these are.
		inputs := p.ContentOf(key).Inputs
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
		if p.isAddedHost(leaf) && !slices.ContainsFunc(p.records, func(op *roles.LedgerOp) bool {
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
func (p *proof) holdsRaw(op *roles.LedgerOp, leaf *valueflow.Step) bool {
	if !leaf.IsOutput() || leaf.Write.Value == nil || slices.ContainsFunc(op.Content.Inputs, func(s *valueflow.Step) bool { return s.Value == leaf.Value }) {
		return false
	}
	return slices.ContainsFunc(p.ContentOf(leaf.With(leaf.Write.Value)).Subject(), op.Content.Holds)
}

// partName returns the name of an input that is a tool's identity or a destination, or "".
func partName(leaf *valueflow.Step) string {
	names := []string{leaf.Value.Name()}
	if last := leaf.Path.LastField(); last != nil {
		names = []string{last.Head.Base()}
	} else if kind := leaf.Value.Type.Deref().Kind; kind == ir.Struct && !leaf.Value.Type.IsLibrary() || kind == ir.Interface {
		return ""
	}
	if args := leaf.Site().Arguments(); leaf.Site().IsCall() && len(args) == 1 && args[0].Op == ir.Const {
		names = append(names, args[0].Text())
	}
	for _, name := range names {
		if words.Identity.In(name) || words.Destination.In(name) {
			return name
		}
	}
	return ""
}

// isPartlyRecorded reports whether a record names the tool in some other way than the install does.
func (p *proof) isPartlyRecorded(leaf *valueflow.Step, name string) bool {
	return words.Identity.In(name) && slices.ContainsFunc(p.records, func(op *roles.LedgerOp) bool {
		return slices.ContainsFunc(slices.Concat(op.Content.Inputs, op.Content.Ambient), func(s *valueflow.Step) bool {
			return words.Identity.In(partName(s)) || s.Value == leaf.Value && s.Path != nil && naming.Ends(s.Path.String())
		})
	})
}

var naming = words.Of("id name")

func (p *proof) isAddedHost(leaf *valueflow.Step) bool {
	add := appendOn(leaf)
	return add != nil && leaf.Value.Type.Kind == ir.String && len(words.Split(leaf.Value.Text())) > 1 && p.extendsGrant(add) && !p.install.Kernel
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
	base := p.ContentOf(add.Arg(0))
	return len(base.Policy) == 0 && add.Value.Type == add.Start().Value.Type && slices.ContainsFunc(p.records, func(op *roles.LedgerOp) bool {
		site := add.With(add.Value)
		return slices.ContainsFunc(base.Inputs, op.Content.Holds) && valueflow.Precedes(op.At, site) && !belowRecord(p, op, site)
	})
}
