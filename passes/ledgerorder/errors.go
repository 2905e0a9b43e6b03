package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/check"
)

// errorOf returns the error of a call, or nil if it is dropped or there is none.
func errorOf(call *program.Value) *program.Value {
	if !typestate.CanFail(call) {
		return nil
	}
	return call.Result(len(call.ResultTypes()) - 1)
}

// failingEdges returns the branches that are taken if the error of a call is not nil.
func failingEdges(call *program.Value) []program.Edge { return edgesIfNonZero(errorOf(call)) }

// isInErrorBranch reports whether b runs only if the error of a call is not nil.
func isInErrorBranch(b *program.Block, call *program.Value) bool {
	return slices.ContainsFunc(failingEdges(call), func(e program.Edge) bool { return e.Guards(b) })
}

// failsOrExits reports whether b returns an error, panics or ends the process.
func failsOrExits(b *program.Block) bool {
	if b.ReturnsFailure() {
		return true
	}
	return len(b.Succs) == 0 && b.Last().Op != ir.Return
}

// isComputedFrom reports whether, within its own function, v is computed from a result of call.
func isComputedFrom(s *check.Subject, v, call *program.Value) bool {
	here := valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool { return s.Frame == nil }}
	return s.Find(here, valueflow.Ref{Value: v}, func(s *valueflow.Step) bool { return s.Site() == call }) != nil
}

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
		if load.Op != ir.Load || !store.Precedes(load) {
			return true
		}
		return slices.ContainsFunc(users, func(other *program.Value) bool {
			if other.Op != ir.Store || other == store {
				return false
			}
			return store.Precedes(other) && other.Dominates(load)
		})
	})
}

// maySwallow reports whether a call can fail, and its function does not just return an error then.
func maySwallow(call *program.Value) bool {
	if !typestate.CanFail(call) {
		return false
	}
	edges := failingEdges(call)
	return len(edges) == 0 || slices.ContainsFunc(edges, func(e program.Edge) bool { return !e.To().ReturnsFailure() })
}

func isReturned(call *program.Value) bool {
	return slices.ContainsFunc(call.Users(), func(user *program.Value) bool { return user.Op == ir.Return })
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

func returnsOnlyStatus(fn *program.Func) bool {
	return !slices.ContainsFunc(fn.Results, func(t *program.Type) bool { return !t.IsStatus() })
}

func isUsed(v *program.Value) bool { return v != nil && len(v.Users()) > 0 }

func isErrno(call *program.Value) bool {
	results := call.ResultTypes()
	last := results[len(results)-1]
	return last.IsStatus() && !last.IsError()
}
