package mutablekey

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// The marks on the way from a key back to its sources.
const (
	onlyText      uint8 = 1 << iota // it is passed to a library that reads or asks something by it, so a number there is only a handle
	calledPID                       // it flows to an integer that is named as a pid
	calledFD                        // it flows to an integer that is named as a descriptor
	laterArgument                   // it is a list, of which an element other than the first is taken
	kept                            // it is stored for later
)

// carries reports whether the value at a step is still, in some form, the value that it feeds.
// It leaves on the step the marks of the way there.
func (t *tracer) carries(s *valueflow.Step) bool {
	if s.IsFailure() || standsForIdentity(s) {
		return false
	}
	from := s.From
	if s.Via == valueflow.Stored {
		s.Mark |= kept
	}
	if s.Mark&kept != 0 && s.Value.Type.IsDocument() {
		return false // stored untyped data is not field-sensitive, so it would alias all other such data
	}
	if s.Write == nil {
		s.Mark = t.markAfter(from, s.Mark)
	}
	if s.Value.Type.In(model.File, model.Connection) {
		s.Mark = s.Mark&kept | onlyText
	}
	if s.Via != valueflow.Computed {
		return true
	}
	if !isInteger(s.Value) {
		s.Mark &= kept | onlyText
	}
	call := from.Site()
	switch {
	case !call.IsCall():
		return !isComparison(call)
	case call.IsBuiltin("len"), call.IsBuiltin("cap"):
		return false
	case from.IsOutput() && from.Write.Row.Effect == model.Decode:
		return false // a decoded field is judged by its name
	case t.Converts(call):
		return true
	}
	s.Mark = s.Mark&kept | onlyText
	if from.IsOutput() || t.Row(call, nil, model.Next) != nil {
		return true
	}
	return isPlainData(from.Value.Type) && from.Path.LastField() == nil
}

// markAfter adds to a mark what the value at s says of those that it comes from.
func (t *tracer) markAfter(s *valueflow.Step, mark uint8) uint8 {
	v := s.Value
	if takesLaterInteger(v) {
		return mark | laterArgument
	}
	if mark&onlyText != 0 {
		return mark
	}
	switch t.numberCalled(s) {
	case model.PID:
		return mark&^calledFD | calledPID
	case model.FD:
		return mark&^calledPID | calledFD
	}
	return mark
}

// takesLaterInteger reports whether v is ints[i], for a constant i other than 0.
func takesLaterInteger(v *program.Value) bool {
	if v.Op != ir.Index || v.Args[0].Type.Innermost().Kind != ir.Int {
		return false
	}
	return v.Args[1].Op == ir.Const && !v.Args[1].IsZero()
}

// numberCalled returns what an integer is used as, or what its variable, its field or a call out of sight is named as.
func (t *tracer) numberCalled(s *valueflow.Step) model.Source {
	if s.IsOutput() && s.Write.Path == nil && isInteger(s.Write.Root) {
		return names.Number(s.Write.Root.Name())
	}
	if !isInteger(s.Value) || s.Value.Op == ir.Const {
		return ""
	}
	if t.pids.has(s.Value) {
		return model.PID
	}
	called := names.Of(s)
	if s.Site().IsOpaque() {
		called = append(called, names.Called(s.Site()))
	}
	for _, name := range called {
		if number := names.Number(name); number != "" {
			return number
		}
	}
	return ""
}

// standsForIdentity reports whether a step is a pointer to a struct that is not read through.
// Comparing or formatting such a pointer does not depend on the fields behind it.
func standsForIdentity(s *valueflow.Step) bool {
	if !isObject(s.Ref) || s.IsOutput() {
		return false
	}
	if s.Via != valueflow.Same || s.Write != nil {
		return true
	}
	return s.From.Value.Op != ir.Load && !isObject(s.From.Ref)
}

func isObject(ref valueflow.Ref) bool {
	t := ref.Value.Type
	return ref.Path == nil && t.Kind == ir.Pointer && len(t.Elem.Fields) > 0
}

func isInteger(v *program.Value) bool { return v.Type.Deref().Kind == ir.Int }

func isComparison(v *program.Value) bool { return v.Op == ir.Binary && v.Type.Kind == ir.Bool }

// isPlainData reports whether t holds only numbers and text, and so is no object that a library has made.
func isPlainData(t *program.Type) bool { return t.Innermost().IsBasic() }
