package policy

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// An effect is what the outcome of a check comes to, in its decision and in the callers that are given the verdict.
type effect struct {
	withholds *program.Value // a branch after which the subject is dialled, or its call goes on, one way only
	turnsDown bool           // the other way ends in an error or a refusal
	refusal   *program.Value // in the terms of a protocol
	wording   *program.Value // a refusal by its words alone
	isDialled bool           // one of the functions that see the verdict dials the subject
	isAddress bool           // or has it as an address
	isUnused  bool           // it is returned by a function that nothing calls
	leaves    bool           // the verdict is returned, sent or written to code that is out of sight
	funcs     []*program.Func
}

// effectOf follows the outcome of a check forwards. It goes up to a caller only if that passed
// the subject down, since the error of a check further below is to the caller just a failure.
func (r *Enforcement) effectOf(check *Check, judged *subject) (e effect) {
	seen := map[*program.Value]bool{}
	yieldsVerdict := map[*program.Value]bool{check.Site(): true} // and not some data that it has a say in
	for queue := []*program.Value{check.Site()}; len(queue) > 0; queue = queue[1:] {
		fn := queue[0].Func()
		uses := r.usesOf(queue[0])
		e.funcs, e.leaves = append(e.funcs, fn), e.leaves || uses.isSent && yieldsVerdict[queue[0]]
		e.isDialled = e.isDialled || judged.dialledIn[fn]
		e.isAddress = e.isAddress || judged.isAddress || judged.addressIn[fn]
		wording := e.wording
		r.noteActions(&e, fn, uses, judged)
		if fn != check.Decision.Func {
			e.wording = cmp.Or(e.wording, r.testForRefusal(queue[0]))
		}
		// What is said of an error that has come a long way is not said of this check.
		if !yieldsVerdict[queue[0]] && !slices.Contains(check.Decision.Func.Callers, queue[0]) {
			e.wording = wording
		}
		if !uses.isReturned {
			continue
		}
		// An error, or a caller's own data, is a verdict only if something says so.
		isVerdict := r.returnsFlag(fn, check) || e.wording != nil || r.isNamedForVerdict(fn) || r.outcomes.hooks[fn]
		isVerdict = isVerdict && (yieldsVerdict[queue[0]] || e.wording != nil)
		e.leaves = e.leaves || isVerdict && r.returnsOutOfSight(fn)
		e.isUnused = e.isUnused || isVerdict && len(fn.Callers) == 0
		for _, call := range fn.Callers {
			isRelevant := judged.carriers[call] || fn == check.Decision.Func || !fn.Results[len(fn.Results)-1].IsError()
			if isRelevant && !seen[call] && !call.IsOpaque() {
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
	passesSubject := judged.isIntercepted || judged.dialledIn[fn] || r.answersCall(fn) || r.outcomes.hooks[fn]
	for _, edge := range a.withholding {
		// Where something else is dialled, only an error or a refusal shows that the address was the reason.
		if uses.branches[edge.From] && (passesSubject || judged.isAddress && a.turnsDown(edge)) {
			e.withholds, e.turnsDown = cmp.Or(e.withholds, edge.From.Condition()), e.turnsDown || a.turnsDown(edge)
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

// testForRefusal returns the comparison of what a call returns with a constant that is named as a refusal, or nil.
func (r *Enforcement) testForRefusal(call *program.Value) *program.Value {
	for _, user := range call.Users() {
		if call.IsCall() && user.Op == ir.Binary && user.Args[1].Op == ir.Const && r.MeansRefusal(user.Args[1]) {
			return user
		}
	}
	return nil
}

// returnsOutOfSight reports whether the results of fn may go to a library or an importer.
func (r *Enforcement) returnsOutOfSight(fn *program.Func) bool {
	if fn.IsExported() && fn.Pkg.IsRoot {
		return true
	}
	if len(fn.Callers) > 0 {
		return slices.ContainsFunc(fn.Callers, (*program.Value).IsOpaque)
	}
	if !r.IsCommand() || len(fn.Makers) > 0 {
		return true
	}
	hasMethod := func(box *program.Value) bool { return box.Type.HasMethod(fn.Name()) }
	return fn.Receiver() != nil && slices.ContainsFunc(r.Boxes(fn.Receiver().Type), hasMethod)
}

// uses holds what one function does with a value, and with all that depends on it.
type uses struct {
	branches   map[*program.Block]bool
	isReturned bool
	isSent     bool // on a channel, or by a write to a stream
}

// usesOf returns the forward slice of v within its function. It follows the
// branches on v to the flags, modes and errors that they choose, but to no other data.
func (r *Enforcement) usesOf(v *program.Value) uses {
	u := uses{branches: map[*program.Block]bool{}}
	seen := map[*program.Value]bool{}
	var follow func(*program.Value)
	follow = func(v *program.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		switch v.Op {
		case ir.If:
			u.branches[v.Block] = true
			for _, chosen := range r.chosenBy(v.Block) {
				follow(chosen)
			}
		case ir.Return:
			u.isReturned = u.isReturned || len(v.Args) > 0
		case ir.Send, ir.Select:
			u.isSent = true
		case ir.Store, ir.Update:
			if root := r.PlaceOf(v.Args[0]).Root; root.Op == ir.Alloc && root.Func() == v.Func() {
				follow(root)
			} else if answeredWith(v) != nil {
				u.isSent = true
			}
		}
		// What is merely printed answers nobody.
		if row := r.Row(v, nil, model.Write); row != nil && !v.Operand(row.Subject).Plain().Type.Is("io", "Writer") || sendsBytes(v) {
			u.isSent = true
		}
		for _, user := range v.Users() {
			if !user.IsCall() || len(user.ResultTypes()) < 2 || r.Row(user, nil, model.Write) != nil {
				follow(user)
			}
		}
	}
	follow(v)
	return u
}

// chosenBy returns the returns, phis and stores of constants that the branch at the end of b chooses among.
func (r *Enforcement) chosenBy(b *program.Block) (chosen []*program.Value) {
	dependsOnB := func(c *program.Block) bool {
		return c == b || slices.ContainsFunc(c.AllControls(), func(e program.Edge) bool { return e.From == b })
	}
	resultsDiffer := r.resultsDiffer(b)
	for _, v := range b.Func.Values {
		switch {
		case v.Op == ir.Return && resultsDiffer && dependsOnB(v.Block):
		case r.answersBothWays(b, v):
		case v.Op == ir.Store && isResult(r.PlaceOf(v.Args[0]).Root) && dependsOnB(v.Block):
		case v.Op == ir.Phi && mayBeVerdict(v) && v.Block.Dominator().Dominates(b) && slices.ContainsFunc(v.Block.Preds, dependsOnB):
		case v.Op == ir.Store && v.Args[1].Op == ir.Const && !setsLibraryText(v) && slices.ContainsFunc(v.Block.Gates(), func(e program.Edge) bool { return e.From == b }):
		default:
			continue
		}
		chosen = append(chosen, v)
	}
	return chosen
}

// setsLibraryText reports whether a store puts a text in a library's struct, such as the scheme of a URL.
func setsLibraryText(store *program.Value) bool {
	target := store.Args[0]
	return target.Op == ir.Field && !target.IsOwnField() && store.Args[1].Type.Kind == ir.String
}

// mayBeVerdict reports whether a phi may choose among verdicts, and not among texts or a library's objects.
func mayBeVerdict(phi *program.Value) bool {
	switch t := phi.Type; {
	case phi.IsCounter():
		return false
	case t.Kind == ir.String && t.Symbol == nil:
		return slices.ContainsFunc(phi.Args, func(arg *program.Value) bool { return arg.Op == ir.Const })
	default:
		return t.IsBasic() || t.IsError() || !t.IsLibrary()
	}
}

// answersBothWays reports whether a write to a connection is made on one outcome of a branch, and another to the same on the other.
func (r *Enforcement) answersBothWays(b *program.Block, write *program.Value) bool {
	answers := func(v *program.Value) bool {
		return sendsBytes(v) || r.Row(v, nil, model.Write) != nil && isConnection(v.Args[0])
	}
	if write.Block != b.Succs[0] || !answers(write) {
		return false
	}
	return slices.ContainsFunc(b.Succs[1].Values, func(v *program.Value) bool {
		return answers(v) && r.PlaceOf(v.Args[0]) == r.PlaceOf(write.Args[0])
	})
}

// sendsBytes reports whether v hands bytes to a connection's own method, and does not look at how many.
func sendsBytes(v *program.Value) bool {
	return v.IsCall() && len(v.Args) == 2 && isConnection(v.Args[0]) && isBytes(v.Args[1].Type) && v.Result(0) == nil
}
