package typestate

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// asksDoneContext reports whether a call asks for the error of a context that is done on every path to it:
//
//	case <-ctx.Done(): return ctx.Err()
//	if ctx.Err() != nil { return context.Cause(ctx) }
//
// Any other such call may yield nil.
func (e *Explorer[S]) asksDoneContext(call *program.Value) bool {
	ctx := e.contextOf(call, model.DoneError)
	if ctx == nil {
		return false
	}
	awaits := func(v *program.Value) bool {
		if !v.IsReceive() || !v.Dominates(call) {
			return false
		}
		return e.sameContext(ctx, e.contextOf(v.Args[0].Plain(), model.Done))
	}
	for b := call.Block; b != nil; b = b.Dominator() {
		if slices.ContainsFunc(b.Values, awaits) || e.sameContext(ctx, e.doneOnEntry(b)) {
			return true
		}
	}
	return false
}

// doneOnEntry returns the context that the only branch into b shows to be done, or nil.
func (e *Explorer[S]) doneOnEntry(b *program.Block) *program.Value {
	if len(b.Preds) != 1 {
		return nil
	}
	cond := b.Preds[0].Condition()
	if cond == nil || cond.Op != ir.Binary || cond.Args[1].Op != ir.Const {
		return nil
	}
	tested, constant := cond.Args[0].Plain(), cond.Args[1]
	isEqual := (cond.Text() == "==") == (b.Preds[0].Succs[0] == b)
	if !isEqual {
		return e.contextOf(tested, model.DoneError) // an error's only constant is nil
	}
	// A select yields first the number of the case that it chose.
	if source, i := tested.Source(); source.Op == ir.Select && i == 0 {
		return e.contextOf(source.Args[2*constant.Int()].Plain(), model.Done)
	}
	return nil
}

// contextOf returns the subject of v if it is a call with the effect, and otherwise nil.
func (e *Explorer[S]) contextOf(v *program.Value, effect model.Effect) *program.Value {
	if row := e.Graph.Row(v, nil, effect); row != nil {
		return v.Operand(row.Subject)
	}
	return nil
}

// sameContext assumes that a variable, or a getter such as r.Context(), yields the same context twice.
func (e *Explorer[S]) sameContext(x, y *program.Value) bool {
	if y == nil {
		return false
	}
	x, y = x.Plain(), y.Plain()
	if isGetter(x) && isGetter(y) {
		return x.Symbol == y.Symbol && e.sameContext(x.Args[0], y.Args[0])
	}
	first, _ := e.keyOf(x)
	second, _ := e.keyOf(y)
	return first == second
}

func isGetter(v *program.Value) bool {
	return (v.Op == ir.Call || v.Op == ir.Invoke) && v.Mode&ir.Receiver != 0 && len(v.Args) == 1
}
