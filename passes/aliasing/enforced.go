package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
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
		if _, known := reads[ref]; known {
			return
		}
		if sharesText || isSuspect(ref) {
			reads[ref], starts = read, append(starts, ref)
		}
	}
	for _, read := range s.Policy.Reads {
		ref, t := read.With(read.Value), read.Value.Type
		if read.Passes((*valueflow.Step).IsFieldStore) {
			continue // what lies behind a store is reached by the walk, which then knows of the store
		}
		if read.IsAddress() || isPlainVariable(read.Value) {
			continue
		}
		if t.Kind == ir.Pointer && t.Deref().Kind == ir.Interface {
			if !isSuspect(ref) {
				continue
			}
			// The variable is memory of its own. What it holds has its own read, whose walk must not stop here.
			s.Slice(valueflow.Query{Heap: true, Ascend: true, Visit: func(step *valueflow.Step) bool {
				isVariable := step.Value.Op == ir.Alloc && step.Value.Type == t
				return visit(step, read) && !isVariable
			}}, ref)
			continue
		}
		switch {
		case canBeShared(t), t.Kind == ir.Interface && !isUnboxed(read):
			start(ref, read)
		}
		if t.IsCollection() && canBeShared(t.Elem) {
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

// isPlainVariable reports whether v is the address of a local variable that is no struct.
func isPlainVariable(v *program.Value) bool {
	if v.Op != ir.Alloc || v.Type.Kind != ir.Pointer {
		return false
	}
	return v.Type.Elem.Kind != ir.Struct
}

// canBeShared reports whether two values of type t can have the same memory behind them.
func canBeShared(t *program.Type) bool { return t.IsReference() || t.Kind == ir.String }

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
