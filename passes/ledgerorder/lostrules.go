package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
)

const keepOrRefuse = "Return the error, keep the previous rules, or refuse everything until the rules have loaded."

// judge reports a load whose failure leaves less to be refused.
func (l *loadChecker) judge(load *load) {
	call, decision := load.call, load.check.Decision
	if !l.reads(call) && l.isConstant(call) {
		return
	}
	a := afterFailure(l.Subject, call, func(v *program.Value) bool { return l.isOtherSource(v, call) || l.failsInTurn(v, call) })
	if len(a.returns) == 0 && !a.waits && !slices.ContainsFunc(a.calls, l.serves) {
		return
	}
	if a.hasStrictTwin() || l.abandonsWork(a) || !l.losesRules(a) {
		return
	}
	outcome := l.outcomeOf(load, a)
	if outcome == "" {
		return
	}
	t := a.trace()
	level := decision.Level()
	if load.flow != nil {
		if t.Flow(load.flow); l.IsGuessed(load.flow) {
			level = evidence.Doubtful
		}
	}
	t.At(decision.Func.Pos(), "%s decides by those rules", decision.Func)
	l.found.add(&failOpen{
		call: call, lost: load.check.Match.Value, trace: t, level: level,
		outcome: fmt.Sprintf("%s %s, and what %s should refuse is let through", call.Func(), outcome, decision.Func),
		remedy:  keepOrRefuse,
	})
}

// outcomeOf says how the failure of a load leaves less to be refused, or returns "" if it does not.
func (l *loadChecker) outcomeOf(load *load, a *failurePaths) string {
	switch {
	case l.leavesOutCheck(a):
		return "leaves out the check"
	case load.marks == denying:
		return "goes on without the rules that deny"
	case !l.reads(load.call):
		if load.marks == 0 && load.check.IsMixed && a.goesToNextTurn() {
			return "goes on without a rule that may deny"
		}
	case load.marks&(allowing|waiving) == waiving && load.call.Block.Loop() == nil:
		return "goes on with an empty allow list, which allows all"
	case l.isSkippedIfNil(a):
		return "goes on with no rules"
	}
	return "" // an empty allow list refuses everything
}

// abandonsWork reports whether main, or a function that goes on to serve or to decide, does neither after the failure.
func (l *loadChecker) abandonsWork(a *failurePaths) bool {
	works := func(v *program.Value) bool {
		if v == a.call || !v.IsCall() {
			return false
		}
		return l.serves(v) || slices.ContainsFunc(v.Targets(), l.LeadsToDecision)
	}
	if slices.ContainsFunc(a.calls, works) {
		return false
	}
	if isMain(a.call.Func()) && !a.waits {
		return true
	}
	return slices.ContainsFunc(a.call.Func().Values, func(v *program.Value) bool { return works(v) && a.call.Precedes(v) })
}

func isMain(fn *program.Func) bool { return fn.IsStart() && !fn.IsInitializer() }

func (l *loadChecker) serves(call *program.Value) bool {
	return l.StartsTool(call) || l.serving.RunBy(call)
}

// isConstant reports whether all the texts that a call is given are compiled in, so that it cannot fail.
func (l *loadChecker) isConstant(call *program.Value) bool {
	isFromOutside := func(v *program.Value) bool {
		if v.Op == ir.Global {
			return v.Symbol.Pkg == nil // a library's, such as os.Args
		}
		return v.Op != ir.Const && v.Op != ir.Alloc
	}
	return !l.hasOrigin(valueflow.Query{Derive: true, Heap: true, Ascend: true}, isFromOutside, valueflow.Ref{}.WithEach(call.Arguments())...)
}

// hasOrigin reports whether some origin of the starts satisfies match. A false answer suppresses
// a finding, so the slice has no limit but the budget. It ends at the first match.
func (l *loadChecker) hasOrigin(q valueflow.Query, match func(*program.Value) bool, starts ...valueflow.Ref) (found bool) {
	q.Visit = func(*valueflow.Step) bool { return !found }
	q.Origin = func(s *valueflow.Step) { found = found || match(s.Value) }
	l.Slice(q, starts...)
	return found
}

// isOtherSource reports whether v gets the rules in another way because the call has failed: from a default, or by another syntax.
func (l *loadChecker) isOtherSource(v, failed *program.Value) bool {
	if !v.IsCall() || v.Func() != failed.Func() {
		return false
	}
	if v != failed && takesPlaceOf(v, failed) {
		return true
	}
	if !isInErrorBranch(v.Block, failed) {
		return false
	}
	return l.byCall[v] != nil || slices.ContainsFunc(v.ResultTypes(), func(t *program.Type) bool {
		switch {
		case t.Source() == model.Destination:
			return true
		case t.IsStatus(), t.Kind == ir.String:
			return false
		}
		return slices.Contains(failed.ResultTypes(), t)
	})
}

// takesPlaceOf reports whether two calls give the same variable its value.
func takesPlaceOf(v, failed *program.Value) bool {
	uses := usesOf(failed)
	result := v.Result(0)
	return result != nil && slices.ContainsFunc(result.Users(), func(user *program.Value) bool {
		return user.Op == ir.Phi && slices.Contains(uses, user)
	})
}

// failsInTurn reports whether v decodes the document that the call has failed to read. It is judged in its own right.
func (l *loadChecker) failsInTurn(v, failed *program.Value) bool {
	return l.Row(v, nil, model.Decode) != nil && slices.Contains(usesOf(failed), v)
}

// losesRules reports whether a function goes on with nothing, or something empty, in place of the results of the call.
// In live code, to store nothing keeps the previous rules.
func (l *loadChecker) losesRules(a *failurePaths) bool {
	uses := usesOf(a.call)
	if slices.ContainsFunc(uses, func(v *program.Value) bool { return v.Op == ir.Phi && a.reaches(v) && !a.isEmpty(v) }) {
		return false
	}
	if a.goesToNextTurn() || slices.ContainsFunc(slices.Concat(uses, l.readersOfOutput(a.call)), a.reaches) {
		return true
	}
	fn := a.call.Func()
	if returnsOnlyStatus(fn) {
		return !l.IsLive(a.call)
	}
	if len(a.call.ResultTypes()) == 1 && l.IsLive(a.call) {
		return false
	}
	returnsNothing := func(ret *program.Value) bool {
		// A flag tells the caller of the failure.
		return !slices.ContainsFunc(ret.Args, func(v *program.Value) bool { return v.Type.Kind == ir.Bool || !a.isEmpty(v) })
	}
	if !slices.ContainsFunc(a.returns, returnsNothing) {
		return false
	}
	return len(fn.Callers) == 0 || slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return !makesUpForNil(call) })
}

// readersOfOutput returns the instructions that take the variable which a call decodes into.
func (l *loadChecker) readersOfOutput(call *program.Value) (readers []*program.Value) {
	for _, w := range l.WritesBy(call) {
		if w.Root.Op == ir.Alloc && w.Root.Func() == call.Func() {
			readers = append(readers, w.Root.Users()...)
		}
	}
	return slices.DeleteFunc(readers, func(v *program.Value) bool { return v == call || !call.Precedes(v) })
}

// makesUpForNil reports whether a caller that is given nil fails, or turns to another source.
func makesUpForNil(call *program.Value) bool {
	result := call.Result(0)
	if result == nil {
		return true
	}
	return slices.ContainsFunc(edgesIfNonZero(result), func(e program.Edge) bool {
		ifNil := e.Other()
		if failsOrExits(ifNil.To()) {
			return true
		}
		return slices.ContainsFunc(call.Func().Values, func(v *program.Value) bool {
			return v.IsCall() && slices.Contains(v.ResultTypes(), result.Type) && ifNil.Guards(v.Block)
		})
	})
}

// leavesOutCheck reports whether the result of the call joins a list of checks only if the call succeeds.
func (l *loadChecker) leavesOutCheck(a *failurePaths) bool {
	return slices.ContainsFunc(usesOf(a.call), func(v *program.Value) bool {
		return !a.reaches(v) && l.isCheckValue(v) && isListed(v)
	})
}

// isCheckValue reports whether v makes a func value or an interface through which a decision is called.
func (l *loadChecker) isCheckValue(v *program.Value) bool {
	if v.Op == ir.Bound {
		return l.LeadsToDecision(v.Symbol.Func)
	}
	return v.Op == ir.Box && slices.ContainsFunc(v.Type.Methods, func(m program.Method) bool {
		return l.LeadsToDecision(v.Args[0].Type.Deref().Method(m.Name))
	})
}

// isListed reports whether v is a func, or a value with methods, that is stored in a slice. Errors do not count, since they are listed for logging.
func isListed(v *program.Value) bool {
	isCallable := v.Type.Kind == ir.Signature || len(v.Type.Deref().Methods) > 0
	if !isCallable || v.Type.IsError() {
		return false
	}
	return slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
		switch user.Op {
		case ir.Store:
			return user.Args[0].Op == ir.Index
		case ir.Copy:
			return isListed(user)
		}
		return false
	})
}

// isSkippedIfNil reports whether the failure leaves a nil pointer for the rules, and a request is let through where that is nil.
func (l *loadChecker) isSkippedIfNil(a *failurePaths) bool {
	result := a.call.Result(0)
	if result == nil || result.Type.Kind != ir.Pointer {
		return false
	}
	isMade := func(v *program.Value) bool {
		return v.Op == ir.Alloc && v.Type == result.Type && a.isOnlyOnFailure(v.Block)
	}
	if slices.ContainsFunc(a.call.Func().Values, isMade) {
		return false
	}
	objects := l.PointsTo(valueflow.Ref{Value: result})
	return slices.ContainsFunc(l.Conditions(), func(c policy.Condition) bool {
		test := c.Value
		if test.Op != ir.Binary || test.Args[1].Mode&ir.Nil == 0 || test.Args[0].Type != result.Type {
			return false
		}
		return allowsIfEqual(c) && l.PointsTo(valueflow.Ref{Value: test.Args[0]}).Overlaps(objects)
	})
}

// allowsIfEqual reports whether a comparison lets the request through when its operands are equal.
func allowsIfEqual(c policy.Condition) bool {
	switch c.Value.Text() {
	case "==":
		return c.Polarity == policy.Allows
	case "!=":
		return c.Polarity == policy.Denies
	}
	return false
}
