package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// isExcused reports whether a path that takes an edge goes on after the failure by design, or cannot be one that has failed.
// Going on is by design if the edge singles out one kind of error, or a setting chooses it:
//
//	if errors.Is(err, fs.ErrNotExist) { ... }
//	if err != nil && cfg.Strict { return err }
func (a *failurePaths) isExcused(edge program.Edge, inHelper bool) bool {
	cond, holds := edge.From.Condition(), edge.True
	for cond.Op == ir.Not {
		cond, holds = cond.Args[0], !holds
	}
	if cond.Op == ir.Binary && cond.Text() == "!=" {
		holds = !holds
	}
	switch {
	case a.singlesOut(cond):
		return holds
	case testsContextError(cond):
		return !holds // the work has been cancelled
	case cond.Op == ir.Binary && a.testsLengthOfResult(cond):
		return holds == (cond.Text() == ">")
	case cond.Op == ir.Binary && a.holdsOtherResult(cond.Args[0]):
		// A failed call yields nothing, and a raw system call says so in its first result as well.
		isNotNil := cond.Args[1].Mode&ir.Nil != 0 && !holds
		return isErrno(a.call) || isNotNil
	case !a.isSetting(cond):
		return false
	case slices.ContainsFunc(a.branches, func(e program.Edge) bool { return e.From == edge.Other().To() }):
		return true // strict && err != nil
	case inHelper, a.isOnlyOnFailure(edge.From):
		return !rejoins(edge)
	}
	return false
}

// testsContextError reports whether cond compares ctx.Err().
func testsContextError(cond *program.Value) bool {
	if cond.Op != ir.Binary || cond.Args[0].Op != ir.Invoke {
		return false
	}
	call := cond.Args[0]
	return call.Args[0].Type.IsContext() && call.Type.IsError()
}

// testsLengthOfResult reports whether a comparison is of len(x) with 0, for a result x of the failed call.
func (a *failurePaths) testsLengthOfResult(comparison *program.Value) bool {
	length := comparison.Args[0]
	return length.IsBuiltin("len") && comparison.Args[1].IsZero() && a.holdsOtherResult(length.Args[0])
}

// isOtherResult reports whether v is a result of the failed call other than its error.
func (a *failurePaths) isOtherResult(v *program.Value) bool {
	call, _ := v.Source()
	return call == a.call && v != errorOf(a.call)
}

// holdsOtherResult reports whether, on every path of the failure so far, a variable is such a result.
func (a *failurePaths) holdsOtherResult(v *program.Value) bool {
	return !slices.ContainsFunc(a.values(v), func(v *program.Value) bool { return !a.isOtherResult(v) })
}

// singlesOut reports whether a condition holds for one kind of error, such as a file that does not exist or a process that is gone.
func (a *failurePaths) singlesOut(cond *program.Value) bool {
	site, _ := cond.Source()
	if site.Op == ir.Binary {
		return site.Args[0].Type.IsStatus() && !site.Args[1].IsZero()
	}
	if !site.IsCall() && site.Op != ir.Assert {
		return false
	}
	return slices.ContainsFunc(site.Args, a.describesFailure)
}

// describesFailure reports whether v is an error, its text, or the output of the call that has failed.
func (a *failurePaths) describesFailure(v *program.Value) bool {
	switch {
	case v.Type.IsStatus(), a.isOutputOfCommand(v):
		return true
	case v.Op == ir.Convert, v.Op == ir.Box, v.IsCall() && v.Type.Kind == ir.String:
		return slices.ContainsFunc(v.Args, a.describesFailure)
	}
	return false
}

func (a *failurePaths) isOutputOfCommand(v *program.Value) bool {
	if a.Row(a.call, nil, model.Start) == nil {
		return false
	}
	return v.Type.Kind == ir.Slice && a.isOtherResult(v)
}

// isSetting reports whether a condition only reads what was stored or passed in.
func (a *failurePaths) isSetting(v *program.Value) bool {
	switch v.Op {
	case ir.Const, ir.Param, ir.FreeVar, ir.Global, ir.Field, ir.Alloc:
		return !v.Type.IsStatus()
	case ir.Load, ir.Not, ir.Copy, ir.Binary:
		return !slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return !a.isSetting(arg) })
	case ir.Call, ir.Invoke:
		return !v.Type.IsStatus() && !slices.ContainsFunc(v.Arguments(), func(arg *program.Value) bool { return !a.isSetting(arg) })
	}
	return false
}

// rejoins reports whether the two ways out of a branch can meet again.
func rejoins(edge program.Edge) bool {
	return slices.ContainsFunc(edge.From.Func.Blocks, func(b *program.Block) bool { return edge.Leads(b) && edge.Other().Leads(b) })
}

// hasStrictTwin reports whether a setting chooses between the call and another call of the same function, whose error is used.
func (a *failurePaths) hasStrictTwin() bool {
	return slices.ContainsFunc(a.call.Block.Controls(), func(e program.Edge) bool {
		return a.isSetting(e.From.Condition()) && slices.ContainsFunc(a.call.Func().Values, func(v *program.Value) bool {
			if !v.IsCall() || v.Symbol == nil || v.Symbol != a.call.Symbol {
				return false
			}
			return e.Other().Guards(v.Block) && isUsed(errorOf(v))
		})
	})
}
