package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// classify works out whether a change to policy may let more through. Polarity is that of an entry in what is changed.
func (r *run) classify(in *Install, c change, polarity policy.Polarity) {
	switch {
	case c.removes:
		in.Verb, in.Widens = "removes from", r.removalWidens(in, c, polarity)
	case c.value == nil:
		in.Verb, in.Widens, in.Replaces = "replaces", true, true
	case r.counts(c):
		in.Verb = "counts in"
	case in.Cell != nil && in.Cell.Switch && !holdsRules(c.value.Plain().Type):
		in.Verb, in.Widens = "sets", r.relaxes(in)
	case c.setsPlainEntry():
		r.classifyEntry(in, polarity)
	default:
		r.classifyAssignment(in, c, polarity)
	}
}

// setsPlainEntry reports whether a change adds one rule, and does not store a whole set of them under a key.
func (c change) setsPlainEntry() bool {
	if c.inserts && c.key == nil {
		return true
	}
	return (c.inserts || c.target.Op == ir.Index) && !holdsRules(c.value.Plain().Type)
}

func holdsRules(t *program.Type) bool {
	t = t.Deref()
	return t.Kind == ir.Map || t.Kind == ir.Slice || len(t.Fields) > 0
}

func (r *run) removalWidens(in *Install, c change, polarity policy.Polarity) bool {
	switch {
	case polarity == policy.Denies:
		return true
	case in.Cell == nil:
		return false
	case polarity == policy.Unknown && in.Cell.Holder:
		// Without its rules a tool is free, if all of them deny.
		held := r.polaritiesIn(c.target.Type.Innermost(), map[*program.Type]bool{})
		return slices.Contains(held, policy.Denies) && !slices.Contains(held, policy.Allows)
	}
	return c.key == nil && r.AllowsAllIfEmpty(in.Cell)
}

// polaritiesIn returns the polarities of the tables of rules that an object of type t holds.
func (r *Finder) polaritiesIn(t *program.Type, seen map[*program.Type]bool) (found []policy.Polarity) {
	if seen[t] {
		return nil
	}
	seen[t] = true
	for _, field := range t.Fields {
		if cell := r.policy.Cell(field); cell != nil && !cell.Switch {
			found = append(append(found, cell.Polarity), r.polaritiesIn(field.Type.Innermost(), seen)...)
		}
	}
	return found
}

// counts reports whether a change only moves a number up or down, as x.n++ and m[k] += w do.
func (r *Finder) counts(c change) bool {
	sum := c.value
	if sum.Op != ir.Binary || sum.Type.Kind == ir.String {
		return false
	}
	if operator := sum.Text(); operator != "+" && operator != "-" && operator != "*" {
		return false
	}
	old, changed := r.PlaceOf(sum.Args[0]), r.PlaceOf(c.target)
	return old.Root == changed.Root && old.Path.Overlaps(changed.Path)
}

// relaxes reports whether in may move a switch towards allowing.
func (r *run) relaxes(in *Install) bool {
	value := r.Argument(in.Data[0]).Value
	switch {
	case value.Op != ir.Const && value.Type.Kind == ir.Bool:
		return true
	case value.Op != ir.Const:
		mode := r.ContentOf(in.Data...)
		return len(mode.Subject()) > 0 || slices.ContainsFunc(mode.Constants, func(s *valueflow.Step) bool { return isLaxMode(s.Value) })
	case value.Type.Kind != ir.Bool:
		return isLaxMode(value)
	}
	polarity := in.Cell.Polarity
	if polarity == policy.Unknown && in.Cell.Symbol != nil {
		polarity = policy.Polarity(names.SwitchPolarity(in.Cell.Symbol.Base()))
	}
	if value.IsZero() {
		return polarity == policy.Denies
	}
	return polarity == policy.Allows
}

func isLaxMode(constant *program.Value) bool {
	return names.SwitchPolarity(constant.Name()+" "+constant.Text()) > 0
}

// classifyEntry judges a write of one plain entry, such as allowed[host] = true.
func (r *run) classifyEntry(in *Install, polarity policy.Polarity) {
	in.Verb, in.Extends = "adds to", true
	value := r.Argument(in.Data[0]).Value
	switch {
	case value.Op == ir.Const && r.enforcement.MeansRefusal(value):
	case value.IsZero() && value.Type.Kind != ir.Struct:
		in.Widens = polarity == policy.Denies
	case in.At.Value.Op == ir.Store && r.rewritesEntry(in):
		in.Verb, in.Extends = "rewrites an entry of", false
	default:
		in.Widens = polarity != policy.Denies
	}
}

// rewritesEntry reports whether an element of a list is made only from elements of that list, as when it is compacted or put in lower case.
func (r *run) rewritesEntry(in *Install) bool {
	list := r.PointsTo(in.Memory)
	reads, brings := false, false
	r.Slice(valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool {
		if s.Value.Op != ir.Index || !r.PointsTo(s.Arg(0)).Overlaps(list) {
			return true
		}
		reads = true
		return false
	}, Origin: func(s *valueflow.Step) {
		if site := s.Site(); site.Op != ir.Const && site.Op != ir.Alloc && !site.IsOpaque() {
			brings = true
		}
	}}, in.Data...)
	return reads && !brings
}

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
		if !hasFieldOf(c.value.Type.Deref(), isTime) {
			in.Level = min(in.Level, evidence.Doubtful) // unless it expires, it may as well track connections
		}
	case c.target.Op == ir.Index:
		in.Widens = polarity == policy.Denies
	case !r.isFirstValue(in.At, c):
		in.Widens = polarity == policy.Denies || in.Cell != nil && r.AllowsAllIfEmpty(in.Cell)
	}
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
		if cell := r.policy.Cell(s.Write.Path.LastField().Head); cell != nil && !cell.Holder && cell.Polarity != policy.Unknown {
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
