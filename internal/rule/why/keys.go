package why

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/rule"
	"github.com/policylint/policylint/internal/rule/check"
)

// stepsToName bounds the search from a key back to a mutable name.
const stepsToName = 2000

// A key is a number or a text that the place looks up, compares, or passes to a function that does.
type key struct {
	*program.Value
	isLookedUp bool
	source     model.Source // "" if it is not seen to be a mutable name
}

// steers reports whether a verdict is seen to depend on a test at the place.
func (x *explainer) steers() bool {
	return slices.ContainsFunc(x.sightings["key-pid"], func(s check.Sighting) bool { return x.isTest(s.At.Value) && x.mayRun(s.At, nil) })
}

// hasLooseKey reports whether the place tests a mutable name, on which no verdict is seen to depend.
func (x *explainer) hasLooseKey() bool { return x.key != nil && x.key.source != "" && !x.steers() }

// keyLead says which half of a mutable key the place lacks: the name, or the verdict that depends on it.
func (x *explainer) keyLead() {
	k := x.key
	if k == nil {
		return
	}
	steers, steering := x.steers(), map[*program.Func]bool{}
	for _, s := range x.sightings["key-pid"] {
		steering[s.At.Value.Func()] = true
	}
	unseen := "no verdict is seen to depend on the outcome"
	above := x.ascend()
	if i := slices.IndexFunc(above, func(fn *program.Func) bool { return steering[fn] }); i >= 0 {
		unseen += ", though the search back from the decisions gets as far as " + above[i].String()
	}
	const stored = "where rules are chosen once and stored for later checks, only the tests of the function that stores them are judged, " +
		"and not those that fill or search the tables that it reads"
	name, isMutable := rule.Keys[k.source]
	switch {
	case isMutable && steers:
		x.lead(0, []string{name.Rule}, ir.Position{}, "%s may be %s, and a verdict depends on it, but it is taken to be harmless, or to be part of "+
			"a finding elsewhere; a test of presence, a ptracer's own tracee and a pid with its start time are no keys", k, name.What)
	case isMutable:
		x.lead(0, []string{name.Rule}, ir.Position{}, "%s may be %s, but %s; %s", k, name.What, unseen, stored)
	case steers:
		x.lead(2, []string{"key-*"}, ir.Position{}, "a verdict depends on %s, but that is not seen to be a descriptor, pid, working directory, "+
			"environment or process name; one that a helper program prints, or that is decoded under another name, is not recognised", k)
	case k.isLookedUp:
		x.lead(2, []string{"key-*"}, ir.Position{}, "%s is looked up, but is not seen to be a name that a tool can change, and %s", k, unseen)
	}
}

// likeliestKey returns a key that is a mutable name, or else one that is looked up, or else any, or nil.
func (x *explainer) likeliestKey() (best *key) {
	for _, v := range x.focus {
		test, isTest := x.TestAt(valueflow.Ref{Value: v})
		operands := slices.Concat([]*program.Value{test.Key}, test.Sides)
		if !isTest {
			operands = x.passedToTest(v)
		}
		for _, operand := range slices.DeleteFunc(operands, func(v *program.Value) bool { return !mayBeKey(v) }) {
			k := &key{operand, test.Table != nil, x.sourceOf(operand)}
			if k.source != "" {
				return k
			}
			if isTest && (best == nil || k.isLookedUp && !best.isLookedUp) {
				best = k
			}
		}
	}
	return best
}

// passedToTest returns the arguments of a call whose callee tests one of its parameters.
func (x *explainer) passedToTest(call *program.Value) (arguments []*program.Value) {
	if !call.IsCall() {
		return nil
	}
	for _, callee := range call.Callees() {
		for _, param := range callee.Params {
			if slices.ContainsFunc(param.Users(), x.isTest) {
				arguments = append(arguments, call.ArgumentFor(param))
			}
		}
	}
	return arguments
}

func (x *explainer) isTest(v *program.Value) bool {
	_, isTest := x.TestAt(valueflow.Ref{Value: v})
	return isTest
}

func mayBeKey(v *program.Value) bool {
	if v == nil || v.Op == ir.Const {
		return false
	}
	return !v.IsCounter() && !v.IsBuiltin("len") && (v.Type.Kind == ir.Int || v.Type.Kind == ir.String)
}

// sourceOf returns the nearest mutable name that a value may be made of, or "".
func (x *explainer) sourceOf(v *program.Value) (source model.Source) {
	q := valueflow.Query{Derive: true, Heap: true, Ascend: true, Limit: stepsToName}
	q.Admit = func(s *valueflow.Step) bool {
		return !s.IsFailure() && (s.Via != valueflow.Computed || s.Value.Type.Innermost().IsBasic() || s.Value.Type.Kind == ir.Tuple)
	}
	x.Find(q, valueflow.Ref{Value: v}, func(s *valueflow.Step) bool {
		found := x.SourceOf(s)
		if found == "" && !s.Distant {
			found = namedSource(s.Value)
		}
		_, isMutable := rule.Keys[found]
		isNumber := found == model.FD || found == model.PID
		if isMutable && (!isNumber || v.Type.Kind == ir.Int) {
			source = found
		}
		return source != ""
	})
	return source
}

// namedSource returns what a parameter or a field is, going by its name.
func namedSource(v *program.Value) model.Source {
	switch v.Op {
	case ir.Param:
		return names.Claim(v.Name(), false)
	case ir.Field:
		return names.Claim(v.Symbol.Base(), false)
	}
	return ""
}
