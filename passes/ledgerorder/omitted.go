package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/names"
)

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
		inputs := p.Installer.ContentOf(key).Inputs
		isInnermost := i == len(keys)-1 && p.install.Verb == "adds to" && p.install.At.Value.Op != ir.Store
		if isInnermost && key.Value.Type.Kind == ir.Int {
			continue // an integer that is added to a set is the grant; any other key says whose rules these are
		}
		if len(inputs) > 0 && !slices.ContainsFunc(inputs, isRecorded) {
			return p.Argument(key).Value.String()
		}
	}
	for _, leaf := range p.install.Grant.Inputs {
		if name := partName(leaf); name != "" && !isRecorded(leaf) && !p.isPartlyRecorded(leaf, name) {
			return name
		}
	}
	for _, leaf := range p.install.Grant.Constants {
		if p.isAddedHost(leaf) && !p.recordsText(leaf.Value.Text()) {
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

// recordsText reports whether some record holds a constant.
func (p *proof) recordsText(text string) bool {
	return slices.ContainsFunc(p.records, func(op *ledger.Op) bool {
		return slices.ContainsFunc(op.Content.Constants, func(s *valueflow.Step) bool { return s.Value.Text() == text })
	})
}

// holdsRaw reports whether a record keeps the bytes that a leaf is decoded from.
func (p *proof) holdsRaw(op *ledger.Op, leaf *valueflow.Step) bool {
	if !leaf.IsOutput() || leaf.Write.Value == nil {
		return false
	}
	if slices.ContainsFunc(op.Content.Inputs, func(s *valueflow.Step) bool { return s.Value == leaf.Value }) {
		return false
	}
	return slices.ContainsFunc(p.Installer.ContentOf(leaf.With(leaf.Write.Value)).Subject(), op.Content.Holds)
}

// partName returns the name of an input that is a tool's identity or a destination, or "".
func partName(leaf *valueflow.Step) string {
	aliases := []string{leaf.Value.Name()}
	if last := leaf.Path.LastField(); last != nil {
		aliases = []string{last.Head.Base()}
	} else if isWholeObject(leaf.Value.Type) {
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

// isWholeObject reports whether t is an interface or a struct of the program, whose name says nothing of its parts.
func isWholeObject(t *program.Type) bool {
	if t.Deref().Kind == ir.Struct {
		return !t.IsLibrary()
	}
	return t.Deref().Kind == ir.Interface
}

// isPartlyRecorded reports whether a record names the tool in some other way than the install does.
func (p *proof) isPartlyRecorded(leaf *valueflow.Step, name string) bool {
	return names.IsGrantee(name) && slices.ContainsFunc(p.records, func(op *ledger.Op) bool {
		return slices.ContainsFunc(slices.Concat(op.Content.Inputs, op.Content.Ambient), func(s *valueflow.Step) bool {
			if names.IsGrantee(partName(s)) {
				return true
			}
			return s.Value == leaf.Value && s.Path != nil && names.IsIdentifier(s.Path.String())
		})
	})
}

// isAddedHost reports whether a constant of several words, such as a host name, is appended to the grant after its record.
func (p *proof) isAddedHost(leaf *valueflow.Step) bool {
	add := appendOn(leaf)
	if add == nil || p.install.Kernel || leaf.Value.Type.Kind != ir.String {
		return false
	}
	return len(names.Words(leaf.Value.Text())) > 1 && p.extendsGrant(add)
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
	if len(base.Policy) > 0 || add.Value.Type != add.Start().Value.Type {
		return false
	}
	return slices.ContainsFunc(p.records, func(op *ledger.Op) bool {
		site := add.With(add.Value)
		return slices.ContainsFunc(base.Inputs, op.Content.Holds) && valueflow.Precedes(op.At, site) && !belowRecord(p, op, site)
	})
}
