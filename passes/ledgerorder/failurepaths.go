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

// An aftermath is what a function goes on to do once one of its calls has failed.
// It leaves out the paths that deal with the failure, and those that have an excuse.
type aftermath struct {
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

// fate is the state of a path.
type fate struct {
	failed bool
	block  *program.Block // the latest, once it has failed
}

// afterFailure explores the function of a call. A path has dealt with the failure once it comes to an instruction for which settles holds.
func afterFailure(s *check.Subject, call *program.Value, settles func(*program.Value) bool) *aftermath {
	a := &aftermath{Subject: s, call: call, branches: failingEdges(call), ran: map[*program.Value]bool{}, crossed: map[[2]*program.Block]bool{}}
	x := &typestate.Explorer[fate]{Graph: s.Graph, Enters: func(*program.Func) bool { return false }, Cross: a.cross}
	x.Step = func(ref valueflow.Ref, at fate) []typestate.Outcome[fate] {
		switch v := ref.Value; {
		case v == call && ref.Frame == nil:
			if !typestate.CanFail(call) {
				return typestate.Stay(fate{true, v.Block})
			}
			return typestate.Either(fate{}, fate{true, v.Block})
		case !at.failed:
		case a.handsOn(v), settles(v):
			return typestate.Stay(fate{})
		case ref.Frame == nil && !a.ran[v]:
			if a.ran[v] = true; v.IsCall() {
				a.calls = append(a.calls, v)
			}
		}
		return nil
	}
	fn := call.Func()
	for _, end := range x.Run(fn, fate{}) {
		switch ret := end.State.block; {
		case !end.State.failed:
		case reportsFailure(fn) && end.Status != typestate.Zero:
			a.passesOn = true
		case !slices.Contains(a.returns, ret.Last()):
			a.returns = append(a.returns, ret.Last())
		}
	}
	return a
}

func (a *aftermath) cross(from, to *program.Block, f *program.Frame, at fate) fate {
	if !at.failed {
		return at
	}
	if from.Condition() != nil && a.isExcused(program.Edge{From: from, True: from.Succs[0] == to}, f != nil && canStop(f.Callee)) {
		return fate{}
	}
	if f != nil {
		return at
	}
	// The next turn of an open loop serves another request.
	if loop := to.Loop(); loop != nil && loop.Open && loop.Header == to && loop.Contains(a.call.Block) {
		a.waits = true
		return fate{}
	}
	a.crossed[[2]*program.Block{from, to}] = true
	return fate{true, to}
}

// canStop reports whether a helper can fail, exit or act on an error, and does more than word a message.
func canStop(fn *program.Func) bool {
	return len(fn.Results) != 1 || fn.Results[0].Kind != ir.String
}

func reportsFailure(fn *program.Func) bool {
	return len(fn.Results) > 0 && fn.Results[len(fn.Results)-1].IsStatus()
}

// errorOf returns the error of a call, or nil if it is dropped or there is none.
func errorOf(call *program.Value) *program.Value {
	if !typestate.CanFail(call) {
		return nil
	}
	return call.Result(len(call.ResultTypes()) - 1)
}

// failingEdges returns the branches that are taken if the error of a call is not nil.
func failingEdges(call *program.Value) []program.Edge { return edgesIfNonZero(errorOf(call)) }

// edgesIfNonZero returns the branches that are taken if v, which may be nil, is not zero.
func edgesIfNonZero(v *program.Value) (edges []program.Edge) {
	copies := []*program.Value{v}
	for i := 0; i < len(copies) && copies[i] != nil; i++ {
		for _, user := range copies[i].Users() {
			next := []*program.Value{user}
			switch {
			case user.Op == ir.Store && user.Args[1] == copies[i]:
				next = loadsAfter(user)
			case user.Op == ir.Binary && user.Args[1].IsZero() && user.Block.Condition() == user:
				edges = append(edges, program.Edge{From: user.Block, True: user.Text() != "=="})
				continue
			case user.Op != ir.Phi && user.Op != ir.Copy:
				continue
			}
			copies = append(copies, slices.DeleteFunc(next, func(v *program.Value) bool { return slices.Contains(copies, v) })...)
		}
	}
	return edges
}

// loadsAfter returns the loads of a variable that see one store to it.
func loadsAfter(store *program.Value) []*program.Value {
	users := store.Args[0].Users()
	return slices.DeleteFunc(slices.Clone(users), func(load *program.Value) bool {
		return load.Op != ir.Load || !store.Precedes(load) || slices.ContainsFunc(users, func(other *program.Value) bool {
			return other.Op == ir.Store && other != store && store.Precedes(other) && other.Dominates(load)
		})
	})
}

// handsOn reports whether an instruction leaves the failure to other code, or ends the work.
func (a *aftermath) handsOn(v *program.Value) bool {
	isError := func(arg *program.Value) bool { return arg.Type.IsError() && !arg.IsZero() }
	switch {
	case v.Op == ir.Send, v.Op == ir.Select:
		return slices.ContainsFunc(v.Args, isError)
	case v.Op == ir.Store:
		return isError(v.Args[1]) && v.Args[0].Op != ir.Alloc
	case !v.IsCall() || !a.isOnlyOnFailure(v.Block) && !slices.Contains(v.Args, errorOf(a.call)):
		return false
	case a.endsWork(v):
		return true
	case v.Op == ir.Call && !v.IsOpaque():
		return slices.ContainsFunc(v.Symbol.Func.Values, a.endsWork) || slices.ContainsFunc(v.Symbol.Func.Params, a.keepsError)
	}
	return v.IsOpaque() && len(v.ResultTypes()) == 0 && a.Row(v, nil, model.Log) == nil && slices.ContainsFunc(v.Args, isError)
}

// endsWork reports whether an instruction kills a process, or cancels a context that its function has not made just to time a call.
func (a *aftermath) endsWork(v *program.Value) bool {
	if v.Op == ir.Apply && v.Args[0].Type.Is("context", "CancelFunc") {
		made, _ := v.Args[0].Plain().Source()
		return v.Func() == a.call.Func() || !made.IsCall()
	}
	return a.Row(v, nil, model.Kill) != nil
}

// keepsError reports whether a helper sends the error that it is given, or stores it in an object that it has not made.
func (a *aftermath) keepsError(param *program.Value) bool {
	return param.Type.IsError() && slices.ContainsFunc(param.Users(), func(user *program.Value) bool {
		return slices.ContainsFunc(a.WritesBy(user), func(w *valueflow.Write) bool { return w.Row == nil && !w.IsLocal() })
	})
}

// isOnlyOnFailure reports whether a block lies in an error branch of the call.
func (a *aftermath) isOnlyOnFailure(b *program.Block) bool {
	return b.Func == a.call.Func() && slices.ContainsFunc(a.branches, func(e program.Edge) bool { return e.Guards(b) })
}

// reaches reports whether an instruction may run after the failure.
func (a *aftermath) reaches(v *program.Value) bool {
	if v.Block == a.call.Block {
		return a.call.Precedes(v)
	}
	return slices.ContainsFunc(v.Block.Preds, func(pred *program.Block) bool { return a.crossed[[2]*program.Block{pred, v.Block}] })
}

// values returns what a phi, or a variable such as a result, may be after the failure.
func (a *aftermath) values(v *program.Value) (values []*program.Value) {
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
func (a *aftermath) trace() (t check.Trace) {
	if len(a.branches) == 0 {
		t.Add(a.call, "nothing tests the error of %s", a.call.CalleeName())
		return t
	}
	t.Add(a.call, "%s can fail", a.call.CalleeName())
	t.Add(a.branches[0].From.Condition(), "when %s fails, %s goes on", a.call.CalleeName(), a.call.Func())
	return t
}
