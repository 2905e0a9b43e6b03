package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// The marks of the slice from verdicts and rules say what part a value plays in the decision. A mark only
// changes to a later one in this list, and the slice ends where a value plays none of these parts.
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
	case x.leavesDecision(s):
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
	isFlagMark := s.Mark != rules && s.Mark != operand
	if isFlagMark && s.Path.Has(program.Elem) && !becomesOperand(s) {
		return false
	}
	return s.Mark != operand || x.mayBeEntry(s)
}

// leavesDecision reports whether a step goes on to state that is not read for the request at hand.
func (x *search) leavesDecision(s *valueflow.Step) bool {
	if s.Mark == rules {
		return false
	}
	// Of the code that has stored the rules or a verdict, only its own tests count, and not the state that those read in turn.
	if isStored := s.Via == valueflow.Stored || s.IsFieldStore(); isStored && s.From.Distant {
		return true
	}
	inField := s.Path.LastField() != nil
	switch {
	case isCondition(s.Mark) && inField:
		return s.Distant || s.Base // a condition counts by its tests, and not by the object that it reads a flag from
	case s.Mark != operand, !s.Base:
		return false
	case s.Via == valueflow.Stored && !x.IsRelay(s.Write.At.Func()):
		return true
	}
	return inField && !x.IsRelay(s.Value.Func()) && !x.preparesDecision(s)
}

func isCondition(mark uint8) bool { return mark == choosesRules || mark == choosesOperand }

// isInterior reports whether a step is the address of a struct within another, which is looked up with that other.
func isInterior(s *valueflow.Step) bool {
	v := s.Value
	if v.Op != ir.Field || v.Mode&ir.Address == 0 {
		return false
	}
	return s.Path == nil && len(v.Type.Elem.Fields) > 0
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

// mayRunBesideTool reports whether v may run while a tool does.
func (x *search) mayRunBesideTool(v *program.Value) bool {
	return x.runsForRequest(v) || x.isImportable(v.Func())
}

// servesRequest reports whether a step lies in code that runs for a request, and not in set-up.
func (x *search) servesRequest(s *valueflow.Step) bool {
	return x.runsForRequest(valueflow.Outermost(s.Ref))
}

func (x *search) runsForRequest(v *program.Value) bool {
	if x.IsLive(v) {
		return true
	}
	return x.LeadsToDecision(v.Func()) && !v.Func().IsStart()
}

// preparesDecision reports whether a step lies in code that hands a request down to a decision. Elsewhere, what is put together is kept for later.
func (x *search) preparesDecision(s *valueflow.Step) bool {
	return !s.Distant && x.IsRelay(valueflow.Outermost(s.Ref).Func()) && x.servesRequest(s)
}

// isPartOfInterest reports whether the slice follows a value that is stored within the one at hand.
// Of a verdict it follows the flags, and not the messages and details beside them.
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
	if t.Kind == ir.Bool {
		return true
	}
	return t.IsBasic() && t.Symbol != nil && !t.IsLibrary()
}

// becomesOperand marks a step as an operand, and reports whether the slice follows it.
func becomesOperand(s *valueflow.Step) bool {
	if s.Mark == choosesOperand {
		return false
	}
	if s.Distant && s.Value.Type.Kind != ir.Int {
		return false // in code that stores rules, only integers such as scores are followed
	}
	s.Mark, s.Base = operand, isHandle(s.Value.Type)
	return true
}

// isHandle reports whether values of type t are tested by their identity, and not by their content.
func isHandle(t *program.Type) bool {
	switch t.Kind {
	case ir.Pointer, ir.Map, ir.Chan, ir.Signature, ir.Interface:
		return true
	}
	return false
}

// chooses reports whether the slice follows the condition of a branch that picks the value at hand, and marks the step.
func (x *search) chooses(s *valueflow.Step) bool {
	if !x.Matters(s) {
		return false
	}
	switch s.Mark {
	case rules:
		s.Mark = choosesRules
		if x.preparesDecision(s) {
			return true
		}
		return picksObject(s) && !isNilTest(s.Value) && !mayReturnNothing(s.Edge.From)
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

// feeds reports whether the slice follows a value from which the one at hand is computed, and marks the step.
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
		isCopy := !user.IsCall() || x.Converts(user)
		return isCopy && !isHandle(t) && x.preparesDecision(s)
	case isFlag(t), t.Kind == ir.Tuple, t.IsStatus():
		return true
	}
	if _, isTest := x.TestAt(s.From.Ref); !isTest && !isComparison(user) {
		return false
	}
	if !becomesOperand(s) {
		return false
	}
	// The test s == "" does not depend on the parts that s was put together from.
	if t.Kind == ir.String && isComparison(user) && user.Args[1].IsZero() {
		s.Base = true
	}
	return true
}

// endsAt reports whether a step is a failure, a connection, another decision's verdict or the destination.
func (x *search) endsAt(s *valueflow.Step) bool {
	call := s.Site()
	switch {
	case s.IsFailure() && s.Mark != verdict:
		return true
	case s.IsFailure() && call.IsCall() && !x.mayRefuse(call):
		return true
	case s.Mark == rules:
		return false
	case call.IsCall() && x.Passes(call), x.CallsDecision(call):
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
