package why

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
)

const unconfined = "the program shows no sign of confinement, so no rule ran"

// whatStopped names the first thing that the rules need at the place, and lack, if the program is taken to confine something.
func (x *explainer) whatStopped() string {
	calls := func(path string) bool {
		return slices.ContainsFunc(x.Unmodelled, func(c Call) bool { return c.Package == path && x.isNear(c.Pos) })
	}
	does := func(effects ...model.Effect) bool {
		return slices.ContainsFunc(x.below, func(v *program.Value) bool { return x.Row(v, nil, effects...) != nil })
	}
	doubtful := evidence.Doubtful.String()
	switch {
	case len(x.doubted) > 0:
		return "a role behind the finding above is only doubtful, so it has low confidence"
	case calls("reflect"):
		return "the data goes through package reflect, which the analysis does not follow"
	case calls(ir.Missing):
		return "some of the code here did not load"
	case x.has("install", certain) && x.has("ledger", yes):
		return "nothing: the grant is seen to be recorded in time, by the ledger above; if that is no ledger, mark it //policylint:not ledger"
	case x.has("install", doubtful), x.has("decision", doubtful):
		return "a role is only doubtful, so its findings have low confidence"
	case x.handledCall() != nil && !x.has("file", yes):
		return x.stopAtFailure(x.handledCall())
	case x.has("install", no):
		return "the change is not seen to widen the policy of a tool that is running"
	case x.has("file", yes):
		return "the file is not seen both to be decoded into policy and to lie below a folder that a tool can write; " +
			"paths are compared as text, so two that are put together in different ways may not match"
	case does(model.Resume, model.Continue) && !x.has("decision", certain):
		return "the tool is resumed here, but no decision is seen to choose between that and a refusal"
	case x.writesPolicy() && x.has("live", certain) && !x.has("install", certain):
		return "the field is policy, but this write is not seen to reach the memory that a decision reads; it may be to another object, or to an array"
	case len(x.holders) > 0:
		h := x.holders[0]
		return fmt.Sprintf("%s replaces %s, which is not policy but only leads to %s; policy ends at the object that owns the rules, "+
			"so the replacement of a registry or a tool that holds that object is not seen", h.writer, h.field, h.rules)
	case x.unseenCall() != nil && !x.has("decision", certain):
		return fmt.Sprintf("no implementation of %s is in sight, so only its name or a declared role shows whether it, or a method beside it, "+
			"is an install, a ledger, a barrier or a resume", x.unseenCall().Symbol)
	case x.failingCall() != nil && !x.has("decision", certain):
		return x.stopAtFailure(x.failingCall())
	case !x.has("decision", certain) && !x.has("policy", certain):
		return "nothing here is a decision, or policy that one reads"
	case len(x.written) > 0 && x.has("live", no):
		return "the code is not seen to run while a tool does, so what it writes is no grant"
	case x.has("tool", no):
		return "the roles here are known, but no tool is, and no key here is seen to come from one"
	}
	return "the roles here are known, but no flow joins them to a tool, a mutable key or a live write; " +
		"flows end at reflect, at other processes and at the memory of a library that has no model"
}

func (x *explainer) writesPolicy() bool {
	return slices.ContainsFunc(x.written, func(cell *program.Symbol) bool { return x.Policy.Cell(cell) != nil })
}

// unseenCall returns the call that is out of sight, if the place is one line that has one.
func (x *explainer) unseenCall() *program.Value {
	i := slices.IndexFunc(x.focus, isOutOfSight)
	if i < 0 || !x.isLine {
		return nil
	}
	return x.focus[i]
}

// isOutOfSight reports whether v calls a method of one of the program's interfaces, for which it has no implementation.
func isOutOfSight(v *program.Value) bool {
	return v.Op == ir.Invoke && v.Symbol.Pkg != nil && v.IsOpaque()
}

// isNear reports whether a position lies in the function of the place.
func (x *explainer) isNear(at ir.Position) bool {
	return slices.ContainsFunc(x.rest(), func(v *program.Value) bool { return v.Pos() == at })
}
