package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
)

// classifyAssignment compares a new set of rules with the old: it may keep them, and it may bring others.
func (r *run) classifyAssignment(in *Install, c change, polarity policy.Polarity) {
	news := r.brought(r.matchedParts(in.Data[0]))
	keeps := len(news.kept) > 0
	in.Verb, in.Replaces = "replaces", !r.appendsInPlace(in, c, news.kept)
	switch {
	case len(news.leaves) > 0 && keeps && !r.isHandedIn(in.Data[0]):
		in.Verb, in.Extends = "adds to", true
		in.Widens = slices.ContainsFunc(news.leaves, func(s *valueflow.Step) bool { return r.polarityOfPart(s, polarity) != policy.Denies })
	case len(news.leaves) > 0:
		in.Widens = true
	case keeps:
		in.Verb, in.Widens = "removes from", r.dropsDenials(in, news.kept, polarity)
	case c.key != nil && r.isSearchedTable(in.Cell, c.target.Type):
		// The entry brings nothing, but the table is searched for its key: allowed[host] = new(meter).
		in.Replaces = false
		r.classifyEntry(in, polarity)
		if r.mayTrackRequests() {
			in.Level = min(in.Level, evidence.Doubtful)
		}
	case c.target.Op == ir.Index:
		in.Widens = polarity == policy.Denies
	case r.isFirstValue(in.At, c):
	case polarity == policy.Denies, r.mayOpenBlank(in.Data[0], polarity):
		in.Widens = true
	case in.Cell != nil:
		in.Widens = r.AllowsAllIfEmpty(in.Cell)
	}
}

// mayOpenBlank reports whether a new object with no rules in it may allow more than the one that it replaces:
// that one may have held rules that deny, or this one is given something else, such as a default verdict.
func (r *run) mayOpenBlank(value valueflow.Ref, polarity policy.Polarity) bool {
	object := r.Argument(value).Value.Plain()
	if object.Op != ir.Alloc || !r.hasPolicyFields(object.Type) {
		return false
	}
	held := r.polaritiesIn(object.Type.Deref(), map[*program.Type]bool{})
	if polarity != policy.Allows && slices.ContainsFunc(held, func(p policy.Polarity) bool { return p != policy.Allows }) {
		return true
	}
	return len(r.brought([]valueflow.Ref{value}).leaves) > 0
}

// mayTrackRequests reports whether the run may fill a table with what it has let through, as with one of connections.
// Only a handler or a loop that judges no request itself is shown not to.
func (r *run) mayTrackRequests() bool {
	return r.entry.Kind != live.Event || r.enforcement.LeadsToDecision(r.entry.Func)
}

// isSearchedTable reports whether a check searches the very table of a cell, and does not just pass through it to the rules.
func (r *Finder) isSearchedTable(cell *policy.Cell, table *program.Type) bool {
	if cell == nil || cell.Read.Check == nil {
		return false
	}
	test, _ := r.enforcement.TestAt(cell.Read.Check.Match.Ref)
	return test.Table != nil && test.Table.Type == table
}

// isHandedIn reports whether a value is a whole object that arrives on a channel. It replaces the rules, even if it is given some of the old.
func (r *run) isHandedIn(value valueflow.Ref) bool {
	v := r.Argument(value).Value
	source, _ := v.Source()
	return v.Type.Kind == ir.Pointer && source.IsReceive()
}

// appendsInPlace reports whether a change is x.f = append(x.f, ...).
func (r *run) appendsInPlace(in *Install, c change, kept []*valueflow.Step) bool {
	value := c.value.Plain()
	if !value.IsBuiltin("append") || r.PlaceOf(value.Args[0]).Path.LastField() == nil {
		return false
	}
	return slices.ContainsFunc(kept, func(s *valueflow.Step) bool { return s.Frame == in.At.Frame && s.Value.Block == c.value.Block })
}

// matchedParts returns the parts of a new value that decisions read: its fields that are policy, or else all of it.
func (r *Finder) matchedParts(value valueflow.Ref) (parts []valueflow.Ref) {
	t := r.Argument(value).Value.Type.Deref()
	if value.Path != nil || !r.hasPolicyFields(t) {
		return []valueflow.Ref{value}
	}
	for _, field := range t.Fields {
		if r.policy.Cell(field) != nil {
			value.Path = r.Prepend(field, nil)
			parts = append(parts, value)
		}
	}
	return parts
}

// A revision says how new rules relate to those in force.
type revision struct {
	leaves []*valueflow.Step // what they add
	kept   []*valueflow.Step // reads of the old rules
}

func (r *Finder) brought(data []valueflow.Ref) revision {
	content := r.ContentOf(data...)
	leaves := slices.DeleteFunc(slices.Concat(content.Inputs, content.Ambient, content.Constants), func(s *valueflow.Step) bool {
		return isSetting(s) || r.saysNothing(s) || s.Passes(r.picksOldRule)
	})
	return revision{leaves, content.Policy}
}

// isSetting reports whether a leaf is a constant that is no rule by itself, such as a size or a separator.
func isSetting(leaf *valueflow.Step) bool {
	if leaf.Value.Op != ir.Const {
		return false
	}
	return leaf.Value.Type.Kind != ir.String || leaf.Passes(func(s *valueflow.Step) bool { return s.Via == valueflow.Computed })
}

// picksOldRule reports whether a step is a key that selects among the old rules, and so adds nothing to them.
func (r *Finder) picksOldRule(s *valueflow.Step) bool {
	if s.Via != valueflow.Selects {
		return false
	}
	test, _ := r.enforcement.TestAt(s.From.Ref)
	return test.Table != nil && r.isOldRules(s.From.With(test.Table))
}

// isOldRules reports whether a table is, or is an edited copy of, policy that is in force.
func (r *Finder) isOldRules(table valueflow.Ref) bool {
	return r.oldRules.Get(table, func() bool { return r.Find(valueflow.Query{}, table, r.readsStandingPolicy) != nil })
}

// polarityOfPart returns the polarity of the field of the new policy that a leaf goes into.
func (r *Finder) polarityOfPart(leaf *valueflow.Step, outer policy.Polarity) policy.Polarity {
	for _, s := range leaf.Chain() {
		if !s.IsFieldStore() {
			continue
		}
		cell := r.policy.Cell(s.Write.Path.LastField().Head)
		if cell == nil || cell.Holder {
			continue
		}
		if cell.Polarity != policy.Unknown {
			return cell.Polarity
		}
	}
	return outer
}

// dropsDenials reports whether new rules that are made only of the old may lack some that deny.
func (r *run) dropsDenials(in *Install, kept []*valueflow.Step, polarity policy.Polarity) bool {
	if pruned := r.prunedCells(in.Data[0]); len(pruned) > 0 {
		return slices.ContainsFunc(pruned, func(cell *policy.Cell) bool { return cell.Polarity == policy.Denies })
	}
	if polarity != policy.Denies {
		return false
	}
	// A rollback puts back the very same memory.
	if slices.ContainsFunc(kept, func(s *valueflow.Step) bool { return s.Changed }) || in.Data[0].Value.Plain().Op == ir.Call {
		return true
	}
	return slices.ContainsFunc(r.OriginsBy(valueflow.Query{}, in.Data[0]), func(o *valueflow.Step) bool {
		return o.Value.Op == ir.Alloc || o.Value.Op == ir.Call
	})
}

// prunedCells returns the fields of a new policy value that the functions on its stack delete from.
func (r *run) prunedCells(value valueflow.Ref) (cells []*policy.Cell) {
	for _, ref := range valueflow.Stack(value) {
		for _, v := range ref.Value.Func().Values {
			c := r.changeAt(v)
			if !c.removes || c.target == nil {
				continue
			}
			if last := r.PlaceOf(c.target).Path.LastField(); last != nil && r.policy.Cell(last.Head) != nil {
				cells = append(cells, r.policy.Cell(last.Head))
			}
		}
	}
	return cells
}
