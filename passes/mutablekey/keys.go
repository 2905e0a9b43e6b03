package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A key is a mutable name at the place where it steers a decision.
type key struct {
	at     *valueflow.Step // the lookup or comparison, in the slice from the decision
	table  *program.Value  // nil unless it is a lookup
	value  *program.Value
	origin *origin
}

// keyAt returns the mutable name by which a step steers a decision, or nil.
func (x *search) keyAt(s *valueflow.Step, u use) *key {
	test, isTest := x.TestAt(s.Ref)
	if !isTest || s.IsOutput() {
		return x.directKey(s, u)
	}
	if test.Table == nil && !mayBeKeyed(s) {
		return nil
	}
	operands := append([]*program.Value{test.Key, x.searchedText(s, test)}, test.Sides...)
	if !slices.ContainsFunc(operands, x.mayBeMutable) {
		return nil
	}
	for _, f := range x.Frames(s) {
		in := *s
		in.Frame = f
		if k := x.keyOfTest(&in, test, u); k != nil {
			return k
		}
	}
	return nil
}

// mayBeKeyed reports whether a comparison could be steered by a name of any kind, going by its form alone.
func mayBeKeyed(s *valueflow.Step) bool {
	if slices.ContainsFunc(s.Value.Args, func(arg *program.Value) bool { return arg.IsBuiltin("len") || arg.IsCounter() }) {
		return false
	}
	if s.Mark == verdict || s.Mark == choosesRules {
		return true
	}
	return slices.ContainsFunc(kinds, func(k *kind) bool { return !isPresenceTest(s.Value, k) })
}

func (x *search) keyOfTest(s *valueflow.Step, test policy.Test, u use) *key {
	if test.Table == nil {
		return x.keyOfComparison(s, test.Sides, u)
	}
	if test.Table.Type.Kind == ir.String || holdsHandles(test.Table.Type) {
		return nil
	}
	for _, v := range []*program.Value{test.Key, x.searchedText(s, test)} {
		if o := x.operandOrigin(s, v); o != nil {
			return &key{s, test.Table, v, o}
		}
	}
	return nil
}

// holdsHandles reports whether the entries of a table are open files, connections or buffers, and so no verdicts.
func holdsHandles(table *program.Type) bool {
	return table.Elem != nil && table.Elem.In(model.File, model.Connection, model.Memory)
}

// searchedText returns the list, such as an environment, in which a test searches for a fixed word, or nil.
func (x *search) searchedText(s *valueflow.Step, test policy.Test) *program.Value {
	if test.Table == nil || test.Key.Op != ir.Const || x.Row(s.Site(), nil, model.Search) == nil {
		return nil
	}
	return test.Table
}

// operandOrigin returns the mutable name that an operand of the test at s is made of, or nil.
func (x *search) operandOrigin(s *valueflow.Step, v *program.Value) *origin {
	if !x.mayBeMutable(v) {
		return nil
	}
	if isObject(s.With(v)) && !s.Site().IsCall() {
		return nil
	}
	o := x.originOf(s.With(v))
	if o != nil && o.kind == keyCwd && x.isSubject(s.With(v)) {
		return nil // a path that is judged
	}
	return o
}

func (x *search) isSubject(ref valueflow.Ref) bool {
	return x.subjects[ref.Value] && x.subjects[x.Argument(ref).Value]
}

func (x *search) keyOfComparison(s *valueflow.Step, sides []*program.Value, u use) *key {
	var keys []*key
	for i, side := range sides {
		o := x.operandOrigin(s, side)
		if o == nil {
			o = x.comparedWithDescriptor(s.With(side), sides[len(sides)-1-i])
		}
		if o != nil {
			keys = append(keys, &key{at: s, value: side, origin: o})
		}
	}
	if len(keys) == 0 {
		return nil
	}
	// The side that is read for this request is the key, and the one that was kept is the rule.
	if i := slices.IndexFunc(keys, func(k *key) bool { return !k.origin.Distant }); i > 0 {
		keys[0], keys[i] = keys[i], keys[0]
	}
	k := keys[0]
	switch {
	case x.comparesWithinCall(s, sides, keys):
		return nil
	case len(keys) > 1 && u != overridesVerdict && checksClaim(k.origin, keys[1].origin):
		return nil
	case k.origin.isOwnEnv() && x.isOnlyConfiguration(k):
		return nil
	case isPresenceTest(s.Value, k.origin.kind) && !presenceSteers(s, u, k.origin):
		return nil
	}
	return k
}

// comparesWithinCall reports whether a comparison holds the first of its keys, a pid or a directory, only against
// what stays the same while the request is judged: the runtime's own pid, a tracee's, or a part of the intercepted call.
func (x *search) comparesWithinCall(s *valueflow.Step, sides []*program.Value, keys []*key) bool {
	anySide := func(label valueflow.Label) bool {
		return slices.ContainsFunc(sides, func(side *program.Value) bool { return x.has(s.With(side), label) })
	}
	isTracee := func(side *program.Value) bool { return x.isTracee(s.With(side)) }
	switch kind := keys[0].origin.kind; {
	case kind == keyCwd:
		return anySide(isToolMemory) // it asks whether a path that the call names lies in its caller's directory
	case kind != keyPID:
		return false
	case anySide(isOwnPID), slices.ContainsFunc(sides, isTracee):
		return true
	case len(keys) == 1 && anySide(isFirstArgument):
		return true // it asks whether the call names its own caller, and remembers nothing
	}
	return anySide(isToolMemory) // it asks whether a path that the call names lies in its caller's folder under /proc
}

// comparedWithDescriptor returns the first argument of an intercepted call as a descriptor, if the other side is called one.
func (x *search) comparedWithDescriptor(side valueflow.Ref, other *program.Value) *origin {
	if names.Number(other.String()) != model.FD {
		return nil
	}
	if argument := x.nearest(side, isFirstArgument); argument != nil {
		return &origin{Step: argument, kind: keyFD}
	}
	return nil
}

// checksClaim reports whether a comparison holds what a request claims against what the kernel says now.
func checksClaim(a, b *origin) bool { return a.isClaimed != b.isClaimed && !b.Distant }

// isPresenceTest reports whether a comparison only asks if a value is there, well formed or in range.
func isPresenceTest(test *program.Value, k *kind) bool {
	if test.Op != ir.Binary {
		return k.label&isText != 0 && slices.ContainsFunc(test.Args, isSeparator)
	}
	limit := test.Args[1]
	if test.Text() == "==" || test.Text() == "!=" {
		if k == keyCwd {
			return isSeparator(limit)
		}
		isNegative := limit.Op == ir.Const && limit.Int() < 0
		return limit.IsZero() || isNegative
	}
	if k != keyFD || limit.Op != ir.Const {
		return true
	}
	const stderr = 2 // a test for the standard streams singles descriptors out
	return limit.Int() != stderr && limit.Int() != stderr+1
}

func isSeparator(v *program.Value) bool { return v.Op == ir.Const && len(v.Text()) <= len("..") }

// presenceSteers reports whether the mere presence of a text lets a request through, or picks one set of rules over another.
func presenceSteers(s *valueflow.Step, u use, o *origin) bool {
	if o.kind.label&isText == 0 {
		return false
	}
	switch s.Mark {
	case verdict:
		if s.Passes(isFailureBranch) {
			return false
		}
		// The runtime's own variable counts even if its absence only leads to a refusal.
		return u == overridesVerdict || o.isOwnEnv()
	case choosesRules:
		return !s.Passes(func(on *valueflow.Step) bool {
			if on.Via != valueflow.Decides {
				return false
			}
			return on.Chosen == nil || mayReturnNothing(on.Edge.From)
		})
	}
	return false
}

func isFailureBranch(s *valueflow.Step) bool { return s.Via == valueflow.Decides && s.From.IsFailure() }

// mayReturnNothing reports whether one way out of a branch returns nothing or an error, so that it chooses between no two sets of rules.
func mayReturnNothing(branch *program.Block) bool {
	return slices.ContainsFunc(branch.Succs, func(b *program.Block) bool {
		last := b.Last()
		if last == nil || last.Op != ir.Return || len(last.Args) == 0 {
			return false
		}
		return last.Args[0].IsZero() || b.ReturnsFailure()
	})
}
