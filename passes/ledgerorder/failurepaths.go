package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// A failurePaths holds what a function goes on to do once one of its calls has failed. It leaves out the
// paths that handle the failure, and those that go on by design (see isExcused).
type failurePaths struct {
	*check.Subject
	call *program.Value

	branches []program.Edge   // those that are taken because of the failure
	calls    []*program.Value // those that still run
	returns  []*program.Value // those that do not report a failure
	waits    bool             // it goes on to the next event of its loop
	passesOn bool             // some return may report one

	ran     map[*program.Value]bool
	crossed map[[2]*program.Block]bool
}

// failureState is the typestate of one path.
type failureState struct {
	failed bool
	block  *program.Block // the latest, once it has failed
}

// afterFailure explores the function of a call. A path has handled the failure once it comes to an instruction for which settles holds.
func afterFailure(s *check.Subject, call *program.Value, settles func(*program.Value) bool) *failurePaths {
	a := &failurePaths{Subject: s, call: call, branches: failingEdges(call), ran: map[*program.Value]bool{}, crossed: map[[2]*program.Block]bool{}}
	x := &typestate.Explorer[failureState]{Graph: s.Graph, Enters: func(*program.Func) bool { return false }, Cross: a.cross}
	x.Step = func(ref valueflow.Ref, at failureState) []typestate.Outcome[failureState] {
		switch v := ref.Value; {
		case v == call && ref.Frame == nil:
			if !typestate.CanFail(call) {
				return typestate.Stay(failureState{true, v.Block})
			}
			return typestate.Either(failureState{}, failureState{true, v.Block})
		case !at.failed:
		case a.handsOn(v), settles(v):
			return typestate.Stay(failureState{})
		case ref.Frame == nil && !a.ran[v]:
			if a.ran[v] = true; v.IsCall() {
				a.calls = append(a.calls, v)
			}
		}
		return nil
	}
	fn := call.Func()
	for _, end := range x.Run(fn, failureState{}) {
		switch ret := end.State.block; {
		case !end.State.failed:
		case fn.ReturnsStatus() && end.Status != typestate.Zero:
			a.passesOn = true
		case !slices.Contains(a.returns, ret.Last()):
			a.returns = append(a.returns, ret.Last())
		}
	}
	return a
}

func (a *failurePaths) cross(from, to *program.Block, f *program.Frame, at failureState) failureState {
	if !at.failed {
		return at
	}
	inHelper := f != nil && canStop(f.Callee)
	if from.Condition() != nil && a.isExcused(program.Edge{From: from, True: from.Succs[0] == to}, inHelper) {
		return failureState{}
	}
	if f != nil {
		return at
	}
	// The next turn of an open loop serves another request.
	if a.startsNextTurn(to) {
		a.waits = true
		return failureState{}
	}
	a.crossed[[2]*program.Block{from, to}] = true
	return failureState{true, to}
}

// startsNextTurn reports whether b is the header of an open loop around the call.
func (a *failurePaths) startsNextTurn(b *program.Block) bool {
	loop := b.Loop()
	if loop == nil || !loop.Open {
		return false
	}
	return loop.Header == b && loop.Contains(a.call.Block)
}

// canStop reports whether a helper may act on an error. One that returns only a string is assumed to format a message.
func canStop(fn *program.Func) bool {
	return len(fn.Results) != 1 || fn.Results[0].Kind != ir.String
}

// handsOn reports whether an instruction leaves the failure to other code, or ends the work.
func (a *failurePaths) handsOn(v *program.Value) bool {
	isError := func(arg *program.Value) bool { return arg.Type.IsError() && !arg.IsZero() }
	switch {
	case v.Op == ir.Send, v.Op == ir.Select:
		return slices.ContainsFunc(v.Args, isError)
	case v.Op == ir.Store:
		return isError(v.Args[1]) && v.Args[0].Op != ir.Alloc
	case !v.IsCall():
		return false
	case !a.isOnlyOnFailure(v.Block) && !slices.Contains(v.Args, errorOf(a.call)):
		return false
	case a.endsWork(v):
		return true
	case v.Op == ir.Call && !v.IsOpaque():
		return slices.ContainsFunc(v.Symbol.Func.Values, a.endsWork) || slices.ContainsFunc(v.Symbol.Func.Params, a.keepsError)
	case !v.IsOpaque(), len(v.ResultTypes()) > 0:
		return false
	}
	return a.Row(v, nil, model.Log) == nil && slices.ContainsFunc(v.Args, isError) // onError(err)
}

// endsWork reports whether an instruction kills a process, or cancels a context that its function has not made just to time a call.
func (a *failurePaths) endsWork(v *program.Value) bool {
	if v.Op == ir.Apply && v.Args[0].Type.Is("context", "CancelFunc") {
		made, _ := v.Args[0].Plain().Source()
		return v.Func() == a.call.Func() || !made.IsCall()
	}
	return a.Row(v, nil, model.Kill) != nil
}

// keepsError reports whether a helper sends the error that it is given, or stores it in an object that it has not made.
func (a *failurePaths) keepsError(param *program.Value) bool {
	return param.Type.IsError() && slices.ContainsFunc(param.Users(), func(user *program.Value) bool {
		return slices.ContainsFunc(a.WritesBy(user), func(w *valueflow.Write) bool { return w.Row == nil && !w.IsLocal() })
	})
}

// isOnlyOnFailure reports whether a block lies in an error branch of the call.
func (a *failurePaths) isOnlyOnFailure(b *program.Block) bool {
	return b.Func == a.call.Func() && slices.ContainsFunc(a.branches, func(e program.Edge) bool { return e.Guards(b) })
}

// reaches reports whether an instruction may run after the failure.
func (a *failurePaths) reaches(v *program.Value) bool {
	if v.Block == a.call.Block {
		return a.call.Precedes(v)
	}
	return slices.ContainsFunc(v.Block.Preds, func(pred *program.Block) bool { return a.crossed[[2]*program.Block{pred, v.Block}] })
}

// values returns what a phi, or a variable such as a result, may be after the failure.
func (a *failurePaths) values(v *program.Value) (values []*program.Value) {
	seen := map[*program.Value]bool{}
	var add func(*program.Value)
	add = func(v *program.Value) {
		if seen[v] {
			return
		}
		seen[v] = true
		var choices []*program.Value
		switch {
		case v.Op == ir.Phi:
			for i, pred := range v.Block.Preds {
				if a.crossed[[2]*program.Block{pred, v.Block}] {
					choices = append(choices, v.Args[i])
				}
			}
		case v.Op == ir.Load && v.Args[0].Op == ir.Alloc:
			for _, store := range v.Args[0].Users() {
				if store.Op == ir.Store && a.ran[store] && slices.Contains(loadsAfter(store), v) {
					choices = append(choices, store.Args[1])
				}
			}
		}
		if len(choices) == 0 {
			values = append(values, v)
		}
		for _, choice := range choices {
			add(choice)
		}
	}
	add(v)
	return values
}

// trace starts with the call and its error branch.
func (a *failurePaths) trace() (t check.Trace) {
	if len(a.branches) == 0 {
		t.Add(a.call, "nothing tests the error of %s", a.call.CalleeName())
		return t
	}
	t.Add(a.call, "%s can fail", a.call.CalleeName())
	t.Add(a.branches[0].From.Condition(), "when %s fails, %s goes on", a.call.CalleeName(), a.call.Func())
	return t
}

// goesToNextTurn reports whether the failure skips one element of a collection.
func (a *failurePaths) goesToNextTurn() bool {
	loop := a.call.Block.Loop()
	if loop == nil || loop.Open {
		return false
	}
	return slices.ContainsFunc(loop.Header.Preds, func(b *program.Block) bool {
		return a.crossed[[2]*program.Block{b, loop.Header}]
	})
}

// isEmpty reports whether, after the failure, v is nil, a new object with nothing put in it, or a result of the call itself.
func (a *failurePaths) isEmpty(v *program.Value) bool {
	return !slices.ContainsFunc(a.values(v), func(v *program.Value) bool {
		if site, _ := v.Source(); v.IsZero() || site == a.call {
			return false
		}
		if v.Op == ir.Load {
			v = v.Args[0]
		}
		return v.Op != ir.Alloc || slices.ContainsFunc(a.WritesTo(v), func(w *valueflow.Write) bool {
			if !a.ran[w.At] || !a.isOnlyOnFailure(w.At.Block) {
				return false
			}
			return w.Value != nil && w.Value != v && !a.isEmptyPart(w.Value)
		})
	})
}

func (a *failurePaths) isEmptyPart(v *program.Value) bool {
	if v.Op == ir.Alloc {
		return len(a.WritesTo(v)) == 0
	}
	return v.IsZero()
}
