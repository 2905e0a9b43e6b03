package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// withoutDropped leaves out the loads that are dropped unless they are trusted, since their content then steers nothing.
// Of the other loads of those files it keeps the ones that a tool may follow, since they get round the test. The rest
// are assumed to serve the test itself, as in the subcommand by which the user trusts the file.
func (v *verifier) withoutDropped(loads []load) []load {
	if len(loads) == 0 {
		return nil
	}
	isTested, clearings := map[string]bool{}, v.conditionalClearings()
	loads = slices.DeleteFunc(loads, func(l load) bool {
		isDropped := v.isDroppedUnlessTrusted(l, clearings)
		isTested[l.file] = isTested[l.file] || isDropped
		return isDropped
	})
	return slices.DeleteFunc(loads, func(l load) bool { return isTested[l.file] && !l.mayPrecedeTool(v.Subject) })
}

// conditionalClearings returns the stores of a zero, on some condition, to a field of the program.
func (v *verifier) conditionalClearings() (stores []*program.Value) {
	for _, w := range v.Writes {
		if w.At.Op != ir.Store || !w.At.Args[0].IsOwnField() {
			continue
		}
		if w.Value.IsZero() && len(w.At.Block.Controls()) > 0 {
			stores = append(stores, w.At)
		}
	}
	return stores
}

// isDroppedUnlessTrusted reports whether what a load gives lies in a field that is cleared, before its use,
// on one outcome of a test of trust in that file. The test may read the file again.
//
//	switch store.Check(path, data) {
//	case Denied, Unknown:
//		cfg.Project = nil
//	}
func (v *verifier) isDroppedUnlessTrusted(l load, clearings []*program.Value) bool {
	chain := l.Chain()
	testsTrust := func(edge program.Edge) bool { return v.testsTrustIn(edge.From.Condition(), l) }
	return slices.ContainsFunc(clearings, func(store *program.Value) bool {
		use := v.useThrough(store.Args[0].Symbol, chain)
		if use == nil {
			return false
		}
		return slices.ContainsFunc(store.Block.Controls(), testsTrust) && l.isUndoneBefore(store, use)
	})
}

// useThrough returns where the flow from a load reads a field, or nil. A flow that goes
// through memory may leave the field out, and pass only the object that it points to.
func (v *verifier) useThrough(field *program.Symbol, chain []*valueflow.Step) *program.Value {
	readsField := func(step *valueflow.Step) bool { return step.Value.Op == ir.Field && step.Value.Symbol == field }
	if i := slices.IndexFunc(chain, readsField); i >= 0 {
		return chain[i].Value
	}
	for _, step := range chain {
		if step.Value.Op != ir.Alloc || step.Value.Type != field.Type || step.From == nil {
			continue
		}
		object := v.PointsTo(valueflow.Ref{Value: step.Value})
		holdsObject := func(w *valueflow.Write) bool {
			return w.Value != nil && slices.ContainsFunc(v.PointsTo(valueflow.Ref{Value: w.Value}), object.Has)
		}
		if slices.ContainsFunc(v.WritesOf(field), holdsObject) {
			return step.From.Value
		}
	}
	return nil
}

// testsTrustIn reports whether a condition is the verdict of a call that is given the bytes of a load's file,
// and goes by a digest, a signature or someone's answer. One that only parses them is no such test.
func (v *verifier) testsTrustIn(condition *program.Value, l load) bool {
	isOfFile := func(read *valueflow.Step) bool {
		if read.Site() == l.Site() {
			return true
		}
		row := v.Row(read.Site(), nil, model.ReadFile, model.Open)
		return hasName(l.file) && slices.Contains(v.Files(read.Ref, row), l.file)
	}
	holdsBytes := func(arg *program.Value) bool { return slices.ContainsFunc(v.loadsIn(arg), isOfFile) }
	ref := valueflow.Ref{Value: condition}
	return v.Find(valueflow.Query{Derive: true, Limit: stepsToBytes}, ref, func(step *valueflow.Step) bool {
		call := step.Site()
		if step.Frame != nil || !call.IsCall() || !slices.ContainsFunc(call.Arguments(), holdsBytes) {
			return false
		}
		return program.NewSites(v.Calls(model.Verify, model.Digest)...).RunBy(call) || mayAskForConsent(v.Subject, ref)
	}) != nil
}

// isTrusted reports whether someone is shown the bytes that a step loads, and must agree before they are used.
func isTrusted(s *check.Subject, load *valueflow.Step) bool {
	isLoad := func(step *valueflow.Step) bool { return step.Site() == load.Site() }
	isContent := func(arg valueflow.Ref) bool {
		return s.Find(valueflow.Query{Derive: true, Visit: func(step *valueflow.Step) bool { return !step.IsFailure() }}, arg, isLoad) != nil
	}
	seen := map[*program.Func]bool{}
	for _, step := range load.Chain() {
		fn := step.Value.Func()
		if seen[fn] {
			continue
		}
		seen[fn] = true
		for _, call := range fn.Values {
			if !asksForYesOrNo(call) {
				continue
			}
			g := &gate{Subject: s, load: load, seen: map[*program.Value]bool{}}
			if !g.isGatedBy(call.Result(0), true) || !mayAskForConsent(s, step.With(call.Result(0))) {
				continue
			}
			if slices.ContainsFunc(step.WithEach(call.Arguments()), isContent) {
				return true
			}
		}
	}
	return false
}

// asksForYesOrNo reports whether a call to the program's own code yields a boolean first.
func asksForYesOrNo(call *program.Value) bool {
	if callsLibrary := call.Op == ir.Call && call.IsOpaque(); callsLibrary || !call.IsCall() {
		return false
	}
	answer := call.Result(0)
	return answer != nil && answer.Type.Kind == ir.Bool
}
