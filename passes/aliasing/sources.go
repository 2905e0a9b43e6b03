package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// walkEnforced visits the memory that decisions read in place: their maps, slices and objects, and the strings in those.
func walkEnforced(s *check.Subject, visit func(step *valueflow.Step, read policy.Read) bool) {
	reads := map[valueflow.Ref]policy.Read{}
	var starts []valueflow.Ref
	start := func(ref valueflow.Ref, read policy.Read) {
		if _, known := reads[ref]; !known {
			reads[ref], starts = read, append(starts, ref)
		}
	}
	for _, read := range s.Policy.Reads {
		ref, t := read.With(read.Value), read.Value.Type
		// What lies behind a store is reached by the walk, which then knows of the store.
		isVariable := read.Value.Op == ir.Alloc && t.Kind == ir.Pointer && t.Elem.Kind != ir.Struct
		if read.Passes((*valueflow.Step).IsFieldStore) || read.IsAddress() || isVariable {
			continue
		}
		if t.Kind == ir.Pointer && t.Deref().Kind == ir.Interface {
			// The variable is memory of its own. What it holds has its own read, whose walk must not stop here.
			s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
				return visit(step, read) && (step.Value.Op != ir.Alloc || step.Value.Type != t)
			}}, ref)
			continue
		}
		if t.IsReference() || t.Kind == ir.String || t.Kind == ir.Interface && !isUnboxed(read) {
			start(ref, read)
		}
		if t.IsCollection() && (t.Elem.Kind == ir.String || t.Elem.IsReference()) {
			start(valueflow.Ref{Value: ref.Value, Frame: ref.Frame, Path: s.Prepend(program.Elem, nil)}, read)
		}
		if t.Kind == ir.Map && t.Key.Kind == ir.String {
			start(valueflow.Ref{Value: ref.Value, Frame: ref.Frame, Path: s.Prepend(program.Key, nil)}, read)
		}
	}
	s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool { return visit(step, reads[step.Start().Ref]) }}, starts...)
}

// isUnboxed reports whether a decision asserts the type of an interface, so that only what comes out of it can be shared.
func isUnboxed(read policy.Read) bool {
	return read.Passes(func(s *valueflow.Step) bool {
		return s.Value.Op == ir.Assert && s.Path == read.Path && s.Value.ResultTypes()[0].Kind != ir.Interface
	})
}

// isText reports whether the walk that reached a step is after a string, which only unsafe code can share.
func isText(step *valueflow.Step) bool {
	if step.Passes(func(on *valueflow.Step) bool { return on.Value.IsBuiltin("String") }) {
		return false
	}
	start := step.Start()
	t := start.Value.Type
	switch {
	case start.Path == nil:
		return t.Kind == ir.String
	case start.Path.Head == program.Key:
		return true
	}
	return t.Elem.Kind == ir.String
}

// walkInputs visits all that the rules are computed from, back to the files that they are read from.
func walkInputs(s *check.Subject, visit func(step *valueflow.Step, read policy.Read) bool) {
	reads := map[valueflow.Ref]policy.Read{}
	var starts []valueflow.Ref
	for _, read := range s.Policy.Reads {
		isRules := read.Check != nil && read.Ref == read.Check.Rules
		if _, known := reads[read.Ref]; !known && (isRules || read.Decision == nil) {
			reads[read.Ref], starts = read, append(starts, read.Ref)
		}
	}
	// Where the kernel decides, what its filter is built from is the rules.
	for _, call := range s.Calls(model.Restrict, model.RestrictThread, model.RuleAdd, model.QueueAdd) {
		for _, arg := range call.Arguments() {
			ref := valueflow.Ref{Value: arg}
			reads[ref], starts = policy.Read{Step: &valueflow.Step{Ref: valueflow.Ref{Value: call}}}, append(starts, ref)
		}
	}
	s.Slice(valueflow.Query{Derive: true, Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
		if step.IsFailure() || step.Value.Op == ir.Const {
			return false
		}
		return visit(step, reads[step.Start().Ref])
	}}, starts...)
}

// isRepeated reports whether an instruction runs again for each request or reload.
func isRepeated(s *check.Subject, step *valueflow.Step) bool {
	top := valueflow.Outermost(step.Ref)
	return s.IsLive(step.Value) || !step.Distant && s.DecisionOf(top.Func()) != nil || slices.Contains(reloading, step.Value.Func().Name())
}

// reloading names the exported methods that a library leaves to its importer to call again.
var reloading = []string{"Reload", "Refresh"}
