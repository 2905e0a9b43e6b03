package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// tracksDuplicates reports whether a lookup is in a map that the same function fills under the same key,
// to skip what it has seen, to count, or to remember a result. A yes or no from outside is no result, but a rule.
func (r *Enforcement) tracksDuplicates(s *valueflow.Step, test Test) bool {
	if test.Table == nil {
		return false
	}
	if r.Row(s.Site(), nil, model.Insert) != nil {
		return true
	}
	table, loop := r.PlaceOf(test.Table), s.Value.Block.Loop()
	inOpenLoop := loop != nil && loop.Open
	isScratch := table.IsLocal() && table.Root.Func() == s.Value.Func() && !inOpenLoop
	return slices.ContainsFunc(s.Value.Func().Values, func(v *program.Value) bool {
		if v.Op != ir.Update || r.PlaceOf(v.Args[0]) != table || r.PlaceOf(v.Args[1]) != r.PlaceOf(test.Key) {
			return false
		}
		entry := v.Args[2]
		switch {
		case isScratch:
			return true
		case entry.Op == ir.Const:
			return isAlwaysAdded(s.Value, v)
		}
		return !isBoolOrEnum(entry.Type) || !r.IsAnswerFromOutside(s.With(entry))
	})
}

// isAlwaysAdded reports whether the update depends on the lookup alone, as in: if !seen[k] { seen[k] = true }.
func isAlwaysAdded(lookup, update *program.Value) bool {
	controls := update.Block.Controls()
	return len(controls) == 1 && controls[0].From == lookup.Block
}

// guardsAppend reports whether a test only keeps a list free of duplicates. What it does not find is added, with no other condition:
//
//	if !slices.Contains(hosts, host) { hosts = append(hosts, host) }
func (r *Enforcement) guardsAppend(test *program.Value, p pair) bool {
	isPartOf := func(part, whole *program.Value) bool {
		inner, outer := r.PlaceOf(part), r.PlaceOf(whole)
		_, isBelow := inner.Path.Cut(outer.Path)
		return inner.Root == outer.Root && isBelow
	}
	followsTest := func(e program.Edge) bool {
		if loop := test.Block.Loop(); loop != nil && loop.Header == e.From {
			return true // the search has ended
		}
		return r.usesOf(test).branches[e.From]
	}
	return slices.ContainsFunc(test.Func().Values, func(v *program.Value) bool {
		if !v.IsAppend() || !test.Precedes(v) || !isPartOf(p.rules, v.Args[0]) {
			return false
		}
		added, _ := r.Elements(v.Args[1])
		if len(added) != 1 || !isPartOf(p.subject, added[0]) {
			return false
		}
		controls := v.Block.Controls()
		return len(controls) > 0 && !slices.ContainsFunc(controls, func(e program.Edge) bool { return !followsTest(e) })
	})
}
