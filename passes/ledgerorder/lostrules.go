package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
)

// judge reports a load whose failure leaves less to be refused.
func (l *loading) judge(load *load) {
	call, decision := load.call, load.check.Decision
	if !l.reads(call) && l.isConstant(call) {
		return
	}
	a := afterFailure(l.Subject, call, func(v *program.Value) bool { return l.isOtherSource(v, call) || l.failsInTurn(v, call) })
	if len(a.returns) == 0 && !slices.ContainsFunc(a.calls, l.serves) || a.hasStrictTwin() || !l.losesRules(a) {
		return
	}
	var outcome string
	switch {
	case l.leavesOutCheck(a):
		outcome = "leaves out the check"
	case load.marks == denying:
		outcome = "goes on without the rules that deny"
	case load.marks&(allowing|waiving) == waiving && l.reads(call) && call.Block.Loop() == nil:
		outcome = "goes on with an empty allow list, which allows all"
	case l.reads(call) && l.isSkippedIfNil(a):
		outcome = "goes on with no rules"
	default:
		return // an empty allow list refuses everything
	}
	t := a.trace()
	if load.flow != nil {
		t.Flow(load.flow)
	}
	t.Add(load.check.Site(), "%s decides by those rules", decision.Func)
	reportFailOpen(a, t, decision.Level(), fmt.Sprintf("%s %s, and what %s should refuse is let through", call.Func(), outcome, decision.Func),
		"Return the error, keep the previous rules, or refuse everything until the rules have loaded.")
}

func (l *loading) serves(call *program.Value) bool {
	return l.StartsTool(call) || l.Row(call, nil, model.Dispatch) != nil
}

// isConstant reports whether all the texts that a call is given are compiled in, so that it cannot fail.
func (l *loading) isConstant(call *program.Value) bool {
	return !slices.ContainsFunc(call.Arguments(), func(arg *program.Value) bool {
		return slices.ContainsFunc(l.Texts(valueflow.Ref{Value: arg}), func(text string) bool { return valueflow.Constant(text) != text })
	})
}

// isOtherSource reports whether v gets the rules in another way because the call has failed: from a default, or by another syntax.
func (l *loading) isOtherSource(v, failed *program.Value) bool {
	if !v.IsCall() || v.Func() != failed.Func() {
		return false
	}
	if !slices.ContainsFunc(failingEdges(failed), func(e program.Edge) bool { return e.Guards(v.Block) }) {
		return false
	}
	return l.byCall[v] != nil || slices.ContainsFunc(v.ResultTypes(), func(t *program.Type) bool {
		return t.Source() == model.Destination || !t.IsStatus() && t.Kind != ir.String && slices.Contains(failed.ResultTypes(), t)
	})
}

// failsInTurn reports whether v decodes the document that the call has failed to read. It is judged in its own right.
func (l *loading) failsInTurn(v, failed *program.Value) bool {
	return l.Row(v, nil, model.Decode) != nil && slices.Contains(usesOf(failed), v)
}

// usesOf returns the instructions that take the results of a call, directly or through a phi, other than to compare them.
func usesOf(call *program.Value) (uses []*program.Value) {
	var copies []*program.Value
	for i := range len(call.ResultTypes()) - 1 {
		if result := call.Result(i); result != nil {
			copies = append(copies, result)
		}
	}
	for i := 0; i < len(copies); i++ {
		for _, user := range copies[i].Users() {
			if user.Op == ir.Binary || slices.Contains(uses, user) {
				continue
			}
			if uses = append(uses, user); user.Op == ir.Phi {
				copies = append(copies, user)
			}
		}
	}
	return uses
}

// losesRules reports whether a function goes on with nothing, or something empty, in place of the results of the call.
// In live code, to store nothing keeps the previous rules.
func (l *loading) losesRules(a *aftermath) bool {
	uses := usesOf(a.call)
	if slices.ContainsFunc(uses, func(v *program.Value) bool { return v.Op == ir.Phi && a.reaches(v) && !a.isEmpty(v) }) {
		return false
	}
	if loop := a.call.Block.Loop(); loop != nil && !loop.Open || slices.ContainsFunc(uses, a.reaches) {
		return true
	}
	if !slices.ContainsFunc(a.call.Func().Results, func(t *program.Type) bool { return !t.IsStatus() }) {
		return !l.IsLive(a.call)
	}
	return slices.ContainsFunc(a.returns, func(ret *program.Value) bool {
		// A flag tells the caller of the failure.
		return !slices.ContainsFunc(ret.Args, func(v *program.Value) bool { return v.Type.Kind == ir.Bool || !a.isEmpty(v) })
	})
}

// isEmpty reports whether, after the failure, v is nil, a new object, or a result of the call itself.
func (a *aftermath) isEmpty(v *program.Value) bool {
	return !slices.ContainsFunc(a.values(v), func(v *program.Value) bool {
		if site, _ := v.Source(); v.IsZero() || site == a.call {
			return false
		}
		if v.Op == ir.Load {
			v = v.Args[0]
		}
		return v.Op != ir.Alloc
	})
}

// leavesOutCheck reports whether the result of the call joins a list of checks only if the call succeeds.
func (l *loading) leavesOutCheck(a *aftermath) bool {
	return slices.ContainsFunc(usesOf(a.call), func(v *program.Value) bool {
		return !a.reaches(v) && l.isCheckValue(v) && isListed(v)
	})
}

// isCheckValue reports whether v makes a func value or an interface through which a decision is called.
func (l *loading) isCheckValue(v *program.Value) bool {
	if v.Op == ir.Bound {
		return l.LeadsToDecision(v.Symbol.Func)
	}
	return v.Op == ir.Box && slices.ContainsFunc(v.Type.Methods, func(m program.Method) bool {
		return l.LeadsToDecision(v.Args[0].Type.Deref().Method(m.Name))
	})
}

func isListed(v *program.Value) bool {
	return slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
		return user.Op == ir.Store && user.Args[0].Op == ir.Index || user.Op == ir.Copy && isListed(user)
	})
}

// isSkippedIfNil reports whether the failure leaves a nil pointer for the rules, and a request is let through where that is nil.
func (l *loading) isSkippedIfNil(a *aftermath) bool {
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
		allowsIfNil := c.Polarity == policy.Allows && test.Text() == "==" || c.Polarity == policy.Denies && test.Text() == "!="
		return allowsIfNil && l.PointsTo(valueflow.Ref{Value: test.Args[0]}).Overlaps(objects)
	})
}
