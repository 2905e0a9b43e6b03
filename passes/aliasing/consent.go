package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/rule/check"
)

// hasConsent reports whether a check that the tool does not control can keep an install from happening.
// That is a branch on someone's answer, or on a comparison of the request with other rules.
func hasConsent(s *check.Subject, in *install.Install) bool {
	written := s.PointsTo(in.Memory)
	for _, ref := range valueflow.Stack(in.At) {
		for _, gate := range gatesOf(s, ref) {
			if mayAskForConsent(s, gate) || isVetting(s, gate, written) {
				return true
			}
		}
	}
	return false
}

// isBounded reports whether a comparison of numbers, other than a test for emptiness, can keep an install from happening.
func isBounded(s *check.Subject, in *install.Install) bool {
	return slices.ContainsFunc(gatesOf(s, valueflow.Stack(in.At)[0]), func(gate valueflow.Ref) bool {
		v := gate.Value
		if v.Op != ir.Binary || v.Args[0].Type.Kind != ir.Int || v.Args[0].IsCounter() {
			return false
		}
		return !v.Args[0].IsBuiltin("len") || !v.Args[1].IsZero()
	})
}

// gatesOf returns the conditions under which an instruction is skipped. Those in
// a callback that runs before it count if they raise an error in the guest.
func gatesOf(s *check.Subject, ref valueflow.Ref) (gates []valueflow.Ref) {
	block := ref.Value.Block
	for _, b := range block.Func.Blocks {
		if b.Condition() == nil || !b.Reaches(block) {
			continue
		}
		edge := program.Edge{From: b, True: true}
		if edge.Leads(block) != edge.Other().Leads(block) {
			gates = append(gates, ref.With(b.Condition()))
		}
	}
	for _, raise := range s.Calls(model.Raise) {
		fn := raise.Func()
		isEarlier := func(call *program.Value) bool { return call.Func() == block.Func && call.Precedes(ref.Value) }
		if isEarlier(raise) || slices.ContainsFunc(fn.Callers, isEarlier) {
			for _, edge := range raise.Block.Controls() {
				gates = append(gates, valueflow.Ref{Value: edge.From.Condition(), Frame: ref.Frame.Of(fn)})
			}
		}
	}
	return gates
}

// mayAskForConsent reports whether a condition depends on what a callback, an interface, a channel or a reader answers.
// The code behind the call may be in sight, as a prompt is, since it is enough that the tool does not supply it.
func mayAskForConsent(s *check.Subject, condition valueflow.Ref) bool {
	q := valueflow.Query{Derive: true, Control: true, Visit: func(step *valueflow.Step) bool {
		return !step.Value.Type.IsLibrary() || step.Value.Type.In(model.File) || step.Value.IsCall()
	}}
	return s.Find(q, condition, func(step *valueflow.Step) bool {
		v := step.Site()
		switch {
		case step.Value.Type.IsLibrary():
			return false // a clock's reading, say
		case v.Op == ir.Apply:
			return !isToolsOwn(v)
		case v.Op == ir.Invoke && v.Symbol.Pkg != nil:
			return true
		}
		return v.IsReceive() || s.Row(v, step.Frame, model.Next, model.Remote) != nil
	}) != nil
}

// isToolsOwn reports whether a call applies a function that the caller of a method passes.
func isToolsOwn(call *program.Value) bool {
	callee := call.Args[0].Plain()
	return callee.Op == ir.Param && callee.Func() == call.Func() && call.Func().IsExported()
}

// isVetting reports whether a condition holds the request against a list or a fixed name, other than the rules that are written.
func isVetting(s *check.Subject, condition valueflow.Ref, written pointsto.Set) bool {
	return s.Find(valueflow.Query{Derive: true, Control: true}, condition, func(step *valueflow.Step) bool {
		v := step.Value
		if v.Op == ir.Const {
			return isName(v.Text()) && step.Via == valueflow.Computed && step.From.Value.Type.Kind == ir.Bool
		}
		if !v.Type.IsCollection() {
			return false
		}
		if step.Path == nil && step.From.Site().IsBuiltin("len") {
			return false
		}
		root := s.PlaceOf(s.Argument(step.Ref).Value).Root
		isCaptured := step.Frame == nil && root.Func() != step.Value.Func()
		isStored := root.Op == ir.Global || root.IsReceiver() || isCaptured
		return isStored && !isWithin(s, step.With(v), written)
	}) != nil
}

// isName tells a host or a suffix from the punctuation that validation looks for.
func isName(text string) bool {
	return slices.ContainsFunc([]rune(text), func(r rune) bool { return 'a' <= r && r <= 'z' })
}

// isWithin reports whether a collection is one of the objects that are written, or is the policy in one of them.
func isWithin(s *check.Subject, collection valueflow.Ref, written pointsto.Set) bool {
	return slices.ContainsFunc(s.PointsTo(collection), func(l *pointsto.Location) bool {
		if written.Has(l) {
			return true
		}
		_, isPolicy := s.Policy.At(l)
		return isPolicy && s.Pointers.Leads(written, l)
	})
}
