package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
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
	switch {
	case c.inserts && c.key == nil:
		return true
	case c.inserts, c.target.Op == ir.Index:
		return !holdsRules(c.value.Plain().Type)
	}
	return false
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
