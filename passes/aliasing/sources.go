package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// suspects are the memory that a rule looks for: what lies behind some locations and, where it has no locations, its types.
type suspects struct {
	locations pointsto.Set
	types     map[*program.Type]bool
}

// walkEnforced visits the memory that decisions read in place: their maps, slices and objects, and the strings in those.
// It leaves out the reads that, by points-to, cannot get at the suspects.
func walkEnforced(s *check.Subject, suspect suspects, visit func(step *valueflow.Step, read policy.Read) bool) {
	behind := s.Pointers.Reachable(suspect.locations)
	isSuspect := func(ref valueflow.Ref) bool {
		return suspect.types[ref.Value.Type] || slices.ContainsFunc(s.PointsTo(ref), func(l *pointsto.Location) bool { return behind[l] })
	}
	// Strings have no points-to sets, and only unsafe code can make one share memory.
	sharesText := false
	for v := range s.Values() {
		if v.IsBuiltin("String") && isSuspect(valueflow.Ref{Value: v.Args[0]}) {
			sharesText = true
			break
		}
	}
	reads := map[valueflow.Ref]policy.Read{}
	var starts []valueflow.Ref
	start := func(ref valueflow.Ref, read policy.Read) {
		if _, known := reads[ref]; !known && (sharesText || isSuspect(ref)) {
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
			if !isSuspect(ref) {
				continue
			}
			// The variable is memory of its own. What it holds has its own read, whose walk must not stop here.
			s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
				return visit(step, read) && (step.Value.Op != ir.Alloc || step.Value.Type != t)
			}}, ref)
			continue
		}
		switch {
		case t.IsReference(), t.Kind == ir.String, t.Kind == ir.Interface && !isUnboxed(read):
			start(ref, read)
		}
		if t.IsCollection() && (t.Elem.Kind == ir.String || t.Elem.IsReference()) {
			start(valueflow.Ref{Value: ref.Value, Frame: ref.Frame, Path: s.Prepend(program.Elem, nil)}, read)
		}
		if t.Kind == ir.Map && t.Key.Kind == ir.String {
			start(valueflow.Ref{Value: ref.Value, Frame: ref.Frame, Path: s.Prepend(program.Key, nil)}, read)
		}
	}
	s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
		if step.Value.IsBuiltin("String") {
			step.Mark = unsafeText
		}
		return visit(step, reads[step.Start().Ref])
	}}, starts...)
}

// unsafeText marks the steps behind a call of unsafe.String.
const unsafeText = 1

// isUnboxed reports whether a decision asserts the type of an interface, so that only what comes out of it can be shared.
func isUnboxed(read policy.Read) bool {
	return read.Passes(func(s *valueflow.Step) bool {
		return s.Value.Op == ir.Assert && s.Path == read.Path && s.Value.ResultTypes()[0].Kind != ir.Interface
	})
}

// isText reports whether the walk that reached a step is after a string, which only unsafe code can share.
func isText(step *valueflow.Step) bool {
	if step.Mark == unsafeText {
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

// An input is a value that rules are made of, and the read by which they are enforced.
type input struct {
	valueflow.Ref
	read policy.Read
}

// inputOf returns an input that the kernel or a launcher enforces, from the instruction at.
func inputOf(v, at *program.Value) input {
	return input{valueflow.Ref{Value: v}, policy.Read{Step: &valueflow.Step{Ref: valueflow.Ref{Value: at}}}}
}

// ruleInputs returns the rules that decisions read, and those that the kernel's filters are built from.
func ruleInputs(s *check.Subject) (inputs []input) {
	for _, read := range s.Policy.Reads {
		if read.Decision == nil || read.Check != nil && read.Ref == read.Check.Rules {
			inputs = append(inputs, input{read.Ref, read})
		}
	}
	firewall := slices.DeleteFunc(s.Calls(model.RuleAdd, model.QueueAdd), func(call *program.Value) bool {
		return !s.Installer.MayFilterEgress(call)
	})
	for _, call := range append(s.Calls(model.Restrict, model.RestrictThread), firewall...) {
		for _, arg := range call.Arguments() {
			inputs = append(inputs, inputOf(arg, call))
		}
	}
	return inputs
}

// The slice from the rules fans out to most of a large program, and the files that they are read from are assumed to lie near.
// A slice may take stepsPerInput for each input, and at least minSteps.
const minSteps, stepsPerInput = 30_000, 500

// walkInputs visits all that some inputs are computed from, back to the files that they are read from.
// The inputs of certain decisions are a slice of their own, so that doubtful ones cannot hide them.
func walkInputs(s *check.Subject, inputs []input, visit func(step *valueflow.Step, read policy.Read) bool) {
	for _, level := range []evidence.Level{evidence.Certain, evidence.Doubtful} {
		reads := map[valueflow.Ref]policy.Read{}
		var starts []valueflow.Ref
		for _, in := range inputs {
			if _, known := reads[in.Ref]; !known && in.read.Level() == level {
				reads[in.Ref], starts = in.read, append(starts, in.Ref)
			}
		}
		s.Slice(valueflow.Query{Derive: true, Heap: true, Ascend: true, Limit: minSteps + stepsPerInput*len(starts), Visit: func(step *valueflow.Step) bool {
			return carriesRules(s, step) && visit(step, reads[step.Start().Ref])
		}}, starts...)
	}
}

// carriesRules reports whether rules may be parsed or compiled from the value at a step.
// What a peer or a child answers is not made of the request, even if it is a model's reply to it.
func carriesRules(s *check.Subject, step *valueflow.Step) bool {
	v := step.Value
	switch {
	case step.IsFailure(), step.IsKey(), v.Op == ir.Const, isLeftAlone(step):
		return false
	case v.Type.IsContext(), v.Type.In(model.Connection, model.Request):
		return false
	case step.Distant && step.Changed && v.Type.IsDocument():
		return false
	case step.Within && step.IsFieldStore() && step.Passes(func(on *valueflow.Step) bool { return on.Via == valueflow.Computed }):
		return false // a text that is made of all the fields of an object, such as a prompt or a report, holds no rules
	}
	return s.Row(step.Site(), nil, model.Egress, model.Remote, model.Start, model.Command) == nil
}

// isRepeated reports whether an instruction runs again for each request or reload.
func isRepeated(s *check.Subject, step *valueflow.Step) bool {
	top := valueflow.Outermost(step.Ref)
	if s.IsLive(step.Value) || !step.Distant && s.DecisionOf(top.Func()) != nil {
		return true
	}
	// A library leaves it to its importer to call a method again.
	fn := step.Value.Func()
	return fn.IsExported() && names.IsReload(fn.Name())
}
