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
	onlyText      uint8 = 1 << iota // a library has read or asked something by it, so a number there is only a handle
	calledPID                       // it goes on to an integer that is named as a pid
	calledFD                        // or as a descriptor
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
		return false // what is kept as untyped data cannot be told from all else that is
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
	return from.IsOutput() || isPlainData(from.Value.Type) && from.Path.LastField() == nil || t.Row(call, nil, model.Next) != nil
}

// markAfter adds to a mark what the value at s says of those that it comes from.
func (t *tracer) markAfter(s *valueflow.Step, mark uint8) uint8 {
	v := s.Value
	if v.Op == ir.Index && v.Args[0].Type.Innermost().Kind == ir.Int && v.Args[1].Op == ir.Const && !v.Args[1].IsZero() {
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
// An object that is compared or formatted does not stand for all that it can reach.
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
