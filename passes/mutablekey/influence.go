package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// The marks of the slice from verdicts and rules say what a value is to the decision. They
// follow one another in this order, so the slice ends where a value no longer has any of these parts.
const (
	verdict        uint8 = iota // the verdict, or a condition that settles it
	rules                       // the rules, or what holds them
	choosesRules                // a condition that picks among rules
	operand                     // what one of those looks up or compares
	choosesOperand              // a condition that picks such a value
)

// influences reports whether the edge to a step is one by which a key could steer a verdict, and marks the step.
func (x *search) influences(s *valueflow.Step) bool {
	if s.Via == valueflow.Stored && !x.mayRunBesideTool(s.Write.At) {
		return false
	}
	switch {
	case s.Mark != rules && s.From.Distant && (s.Via == valueflow.Stored || s.IsFieldStore()):
		// The code that stored the rules or a verdict is judged by its own tests, and not by the state that those read in turn.
		return false
	case s.Mark == operand && s.Base && s.Via == valueflow.Stored && !x.IsRelay(s.Write.At.Func()):
		return false
	case isCondition(s.Mark) && s.Path.LastField() != nil && (s.Distant || s.Base):
		return false // a condition counts by its tests, and not by the object that it reads a flag from
	case s.Mark == operand && s.Base && s.Path.LastField() != nil && !x.IsRelay(s.Value.Func()) && !x.preparesDecision(s):
		return false
	case s.Within:
		return x.preparesDecision(s) && isPartOfInterest(s)
	case s.Via == valueflow.Selects:
		return x.servesRequest(s) && becomesOperand(s)
	case s.Via == valueflow.Decides:
		return x.servesRequest(s) && x.chooses(s)
	case s.Via == valueflow.Computed:
		return x.feeds(s)
	}
	if s.Base && isInterior(s.From) {
		s.Path = nil
	}
	// A flag in a collection is an entry, and no longer the verdict of this request.
	if s.Mark != rules && s.Mark != operand && s.Path.Has(program.Elem) && !becomesOperand(s) {
		return false
	}
	return s.Mark != operand || x.mayBeEntry(s)
}

func isCondition(mark uint8) bool { return mark == choosesRules || mark == choosesOperand }

// isInterior reports whether a step is the address of a struct within another, which is looked up with that other.
func isInterior(s *valueflow.Step) bool {
	v := s.Value
	return v.Op == ir.Field && v.Mode&ir.Address != 0 && s.Path == nil && len(v.Type.Elem.Fields) > 0
}

// mayBeEntry reports whether an operand may still be, or lie in, what a lookup has given. That ends at the fields of a
// library's type, and at those that a parser or constructor fills: of these, only the object that holds them is followed.
func (x *search) mayBeEntry(s *valueflow.Step) bool {
	last := s.Path.LastField()
	switch {
	case last == nil && s.IsFieldStore() && !isHandle(s.Value.Type):
		return x.keepsEntry(s.Write.Path.LastField().Head)
	case last == nil:
		return true
	case last.Head.Owner == nil, s.Distant && !s.Base:
		return false
	case s.Base, x.keepsEntry(last.Head):
		return true
	}
	if v := s.Value; v.Type.Kind == ir.Pointer && v.Op != ir.Alloc && v.Mode&ir.Address == 0 {
		s.Path, s.Base = nil, true
	}
	return true
}

// keepsEntry reports whether a field is set to what a lookup gives, or by code that goes on to decide.
func (x *search) keepsEntry(field *program.Symbol) bool {
	return x.entryFields.Get(field, func() bool {
		return slices.ContainsFunc(x.WritesOf(field), func(w *valueflow.Write) bool {
			if w.Value == nil {
				return false
			}
			entry, _ := w.Value.Plain().Source()
			test, _ := x.TestAt(valueflow.Ref{Value: entry})
			return test.Table != nil || x.judging[w.At.Func()]
		})
	})
}

func (x *search) mayRunBesideTool(v *program.Value) bool {
	return x.IsLive(v) || x.LeadsToDecision(v.Func()) && !v.Func().IsStart() || v.Func().IsExported() && !x.IsCommand()
}

// servesRequest reports whether a step lies in code that runs for a request, and not in set-up.
func (x *search) servesRequest(s *valueflow.Step) bool {
	top := valueflow.Outermost(s.Ref)
	return x.IsLive(top) || x.LeadsToDecision(top.Func()) && !top.Func().IsStart()
}

// preparesDecision reports whether a step lies in code that hands a request down to a decision. Elsewhere, what is put together is kept for later.
func (x *search) preparesDecision(s *valueflow.Step) bool {
	return !s.Distant && x.IsRelay(valueflow.Outermost(s.Ref).Func()) && x.servesRequest(s)
}

// isPartOfInterest judges a value that is stored within the one at hand.
// The texts and details that go with a verdict settle nothing.
func isPartOfInterest(s *valueflow.Step) bool {
	switch s.Mark {
	case rules:
		return !s.IsFieldStore()
	case operand:
		return s.Via == valueflow.Same && !isHandle(s.Value.Plain().Type)
	}
	return isFlag(s.Value.Type)
}

// isFlag reports whether t is a boolean or an enumeration.
func isFlag(t *program.Type) bool {
	return t.Kind == ir.Bool || t.IsBasic() && t.Symbol != nil && !t.IsLibrary()
}

func becomesOperand(s *valueflow.Step) bool {
	if s.Mark == choosesOperand || s.Distant && s.Value.Type.Kind != ir.Int {
		return false // in code that stores rules, only a score is followed to what it is given for
	}
	s.Mark, s.Base = operand, isHandle(s.Value.Type)
	return true
}

// isHandle reports whether values of type t are tested by their identity, and not by their content.
func isHandle(t *program.Type) bool {
	return t.Kind == ir.Pointer || t.Kind == ir.Map || t.Kind == ir.Chan || t.Kind == ir.Signature || t.Kind == ir.Interface
}

// chooses judges the condition of a branch that picks the value at hand.
func (x *search) chooses(s *valueflow.Step) bool {
	if !x.Matters(s) {
		return false
	}
	switch s.Mark {
	case rules:
		s.Mark = choosesRules
		return x.preparesDecision(s) || picksObject(s) && !isNilTest(s.Value) && !givesUp(s.Edge.From)
	case verdict:
		return !s.Distant
	case choosesRules, choosesOperand:
		return !s.Distant || !isNilTest(s.Value)
	case operand:
		s.Mark = choosesOperand
		return s.Chosen != nil && !isHandle(s.Chosen.Type) && isReadyMade(s.Chosen)
	}
	return true
}

// picksObject reports whether a branch leads to an object that exists already, as against one that builds or validates it.
func picksObject(s *valueflow.Step) bool {
	if s.Chosen == nil || !isHandle(s.Chosen.Type) {
		return false
	}
	op := s.Chosen.Plain().Op
	return op != ir.Const && op != ir.Alloc
}

func isNilTest(v *program.Value) bool { return isComparison(v) && v.Args[1].Mode&ir.Nil != 0 }

// isReadyMade reports whether a value is a constant or is taken from memory. A branch that leads to a computed one is part of its parsing.
func isReadyMade(v *program.Value) bool {
	return slices.Contains([]ir.Op{ir.Const, ir.Load, ir.Field, ir.Index, ir.Element, ir.MapKey}, v.Op)
}

// feeds judges a value from which the one at hand is computed.
func (x *search) feeds(s *valueflow.Step) bool {
	t, user := s.Value.Type, s.From.Site()
	switch {
	case s.Value.Op == ir.Const, t.IsContext(), !x.servesRequest(s):
		return false
	case isComparison(user) && user.Args[0].IsCounter():
		return false // it only goes through a list
	case s.Mark == rules:
		return t.Kind != ir.Int && x.preparesDecision(s)
	case s.Mark == operand && user.IsBuiltin("len"):
		s.Base = true
		return true
	case s.Mark == operand:
		return x.preparesDecision(s) && !isHandle(t) && (!user.IsCall() || x.Converts(user))
	case isFlag(t), t.Kind == ir.Tuple, t.IsStatus():
		return true
	}
	_, isTest := x.TestAt(s.From.Ref)
	if !isTest && !isComparison(user) || !becomesOperand(s) {
		return false
	}
	// Whether a text is there does not depend on how it was put together.
	s.Base = s.Base || t.Kind == ir.String && isComparison(user) && user.Args[1].IsZero()
	return true
}

// endsAt reports whether a step is a failure, a connection, another decision's verdict or the destination.
func (x *search) endsAt(s *valueflow.Step) bool {
	call := s.Site()
	switch {
	case s.IsFailure() && (s.Mark != verdict || call.IsCall() && !x.mayRefuse(call)):
		return true
	case s.Mark == rules:
		return false
	case call.IsCall() && (x.Passes(call) || x.CallsDecision(call)):
		return true
	}
	return s.Mark == operand && x.subjects[s.Value]
}

// mayRefuse reports whether the error of a call may be a verdict. One that comes with data says that the data could not be had.
func (x *search) mayRefuse(call *program.Value) bool {
	if x.Row(call, nil, model.Lookup, model.Combine) != nil {
		return true
	}
	return len(call.Targets()) > 0 && len(call.ResultTypes()) == 1
}
