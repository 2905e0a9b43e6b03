package policy

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// An effect is what depends on the outcome of a check, in its decision and in the callers that receive the verdict.
type effect struct {
	withholds *program.Value  // a branch on only one side of which the subject is dialled, or its call goes on
	turnsDown bool            // the other side ends in an error or a refusal
	refusal   *program.Value  // a refusal by a status, an errno or a packet's verdict
	wording   *program.Value  // a refusal by its words alone
	isDialled bool            // one of funcs dials the subject
	isAddress bool            // the subject is an address in one of funcs
	isUnused  bool            // the verdict is returned by a function that nothing calls
	leaves    bool            // the verdict is returned, sent or written to code outside the program
	funcs     []*program.Func // those that see the verdict
}

// isRefused reports whether the outcome leads to a refusal, by protocol or by wording.
func (e effect) isRefused() bool { return e.refusal != nil || e.wording != nil }

// effectOf follows the outcome of a check forwards. It goes up to a caller only if that passed
// the subject down, since the error of a check further below is to the caller just a failure.
func (r *Enforcement) effectOf(check *Check, judged *subject) (e effect) {
	seen := map[*program.Value]bool{}
	yieldsVerdict := map[*program.Value]bool{check.Site(): true} // the value is the verdict, and not data that depends on it
	for queue := []*program.Value{check.Site()}; len(queue) > 0; queue = queue[1:] {
		fn := queue[0].Func()
		uses := r.usesOf(queue[0])
		e.funcs = append(e.funcs, fn)
		if uses.isSent && yieldsVerdict[queue[0]] {
			e.leaves = true
		}
		e.isDialled = e.isDialled || judged.dialledIn[fn]
		e.isAddress = e.isAddress || judged.isAddress || judged.addressIn[fn]
		wording := e.wording
		r.noteActions(&e, fn, uses, judged)
		if fn != check.Decision.Func {
			e.wording = cmp.Or(e.wording, r.testForRefusal(queue[0]))
		}
		// Past the decision's direct callers, words about a mere error may concern any failure, so they do not count.
		if !yieldsVerdict[queue[0]] && !slices.Contains(check.Decision.Func.Callers, queue[0]) {
			e.wording = wording
		}
		if !uses.isReturned {
			continue
		}
		isVerdict := e.wording != nil
		if !isVerdict && yieldsVerdict[queue[0]] {
			isVerdict = r.returnsFlag(fn, check) || r.isNamedForVerdict(fn) || r.outcomes.hooks[fn]
		}
		if isVerdict {
			e.leaves = e.leaves || r.returnsOutOfSight(fn)
			e.isUnused = e.isUnused || len(fn.Callers) == 0
		}
		isMereFailure := fn != check.Decision.Func && fn.ReturnsError()
		for _, call := range fn.Callers {
			if seen[call] || call.IsOpaque() {
				continue
			}
			if judged.carriers[call] || !isMereFailure {
				seen[call], yieldsVerdict[call], queue = true, isVerdict, append(queue, call)
			}
		}
	}
	return e
}

// returnsFlag reports whether the results of fn, which depend on a check, have the form of a verdict, and not of something that is looked up or made.
func (r *Enforcement) returnsFlag(fn *program.Func, check *Check) bool {
	first := fn.Results[0]
	switch {
	case first.Kind == ir.Bool:
		return true
	case fn != check.Decision.Func && !slices.Contains(check.Decision.Func.Results, first):
		return false
	case first.IsBasic():
		return first.Symbol != nil
	}
	return first.Kind == ir.Struct && !first.IsLibrary() && len(fn.Results) == 1
}

func (r *Enforcement) noteActions(e *effect, fn *program.Func, uses uses, judged *subject) {
	a := r.actionsOf(fn)
	passesSubject := judged.isIntercepted || judged.dialledIn[fn] || r.actsOnRequest(fn)
	for _, edge := range a.withholding {
		if !uses.branches[edge.From] {
			continue
		}
		// Where something else is dialled, only an error, a refusal or hanging up shows that the address was the reason.
		isForAddress := judged.isAddress && (a.turnsDown(edge) || hangsUp(fn))
		if passesSubject || isForAddress {
			e.withholds = cmp.Or(e.withholds, edge.From.Condition())
			e.turnsDown = e.turnsDown || a.turnsDown(edge)
		}
	}
	for _, refusing := range a.refusing {
		switch {
		case !uses.branches[refusing.From]:
		case r.isRefusal(refusing.refusal):
			e.refusal = cmp.Or(e.refusal, refusing.refusal)
		default:
			e.wording = cmp.Or(e.wording, refusing.refusal)
		}
	}
}

// hangsUp reports whether fn serves a connection and has no result, so that to return early is its only way to refuse.
func hangsUp(fn *program.Func) bool {
	return len(fn.Results) == 0 && slices.ContainsFunc(fn.Params, isConnection)
}

// actsOnRequest reports whether fn settles an intercepted call, or is a dial hook.
func (r *Enforcement) actsOnRequest(fn *program.Func) bool {
	return r.answersCall(fn) || r.outcomes.hooks[fn]
}

// testForRefusal returns the comparison of what a call returns with a constant that is named as a refusal, or nil.
func (r *Enforcement) testForRefusal(call *program.Value) *program.Value {
	if !call.IsCall() {
		return nil
	}
	for _, user := range call.Users() {
		if hasConstantOperand(user) && r.MeansRefusal(user.Args[1]) {
			return user
		}
	}
	return nil
}

// hasConstantOperand reports whether v has the form x op constant.
func hasConstantOperand(v *program.Value) bool { return v.Op == ir.Binary && v.Args[1].Op == ir.Const }

// returnsOutOfSight reports whether the results of fn may go to a library or an importer.
func (r *Enforcement) returnsOutOfSight(fn *program.Func) bool {
	if fn.IsExported() && fn.Pkg.IsRoot {
		return true
	}
	if len(fn.Callers) > 0 {
		return fn.OpaqueCaller() != nil
	}
	if !r.IsCommand() || len(fn.Makers) > 0 {
		return true
	}
	hasMethod := func(box *program.Value) bool { return box.Type.HasMethod(fn.Name()) }
	return fn.Receiver() != nil && slices.ContainsFunc(r.Boxes(fn.Receiver().Type), hasMethod)
}
