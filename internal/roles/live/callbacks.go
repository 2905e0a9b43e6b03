package live

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

const (
	storeDepth    = 2 // how many calls a func value may pass on its way into a field
	callbackDepth = 3 // how many callers above its call are searched for a goroutine or a loop
)

// isStoredCallback reports whether fn is put in a field for a call that start-up does not make itself.
func (r *Liveness) isStoredCallback(fn *program.Func, startup map[*program.Func]bool) bool {
	for _, maker := range fn.Makers {
		if field := r.storedIn(maker, storeDepth); field != nil && !runsOnce(field) {
			return !slices.ContainsFunc(fn.Callers, func(call *program.Value) bool {
				return call.Op == ir.Call || startup[call.Func()] && !isCalledBack(call.Func())
			})
		}
	}
	return false
}

// startupFuncs returns the functions that main and the initializers may call.
func (r *Liveness) startupFuncs() map[*program.Func]bool {
	set := map[*program.Func]bool{}
	for _, fn := range r.Funcs {
		if fn.IsStart() {
			mark(set, fn)
		}
	}
	return set
}

// isCalledBack reports whether fn, or a near caller, is a handler, a goroutine or a loop.
func isCalledBack(fn *program.Func) bool {
	depths := map[*program.Func]int{fn: 0}
	for queue := []*program.Func{fn}; len(queue) > 0; queue = queue[1:] {
		for _, call := range queue[0].Callers {
			if loop := call.Block.Loop(); call.Mode&ir.Go != 0 || loop != nil && loop.Open {
				return true
			}
			if _, seen := depths[call.Func()]; !seen && depths[queue[0]] < callbackDepth {
				depths[call.Func()], queue = depths[queue[0]]+1, append(queue, call.Func())
			}
		}
	}
	return false
}

func runsOnce(field *program.Symbol) bool {
	return slices.ContainsFunc(field.Rows, func(row *model.Row) bool { return row.Callbacks == model.Once || row.Callbacks == model.Now })
}

// storedIn returns the field that a func value is stored in, by its function or by one that it is passed to.
func (r *Liveness) storedIn(v *program.Value, depth int) *program.Symbol {
	field, known := r.callbacks[v]
	if !known {
		r.callbacks[v] = nil
		field = r.findStore(v, depth)
		r.callbacks[v] = field
	}
	return field
}

func (r *Liveness) findStore(v *program.Value, depth int) *program.Symbol {
	for _, user := range v.Users() {
		var field *program.Symbol
		switch {
		case user.Op == ir.Copy, user.Op == ir.Box, user.IsBuiltin("append"):
			field = r.storedIn(user, depth)
		case user.Op == ir.Store || user.Op == ir.Update:
			w := r.WritesBy(user)[0]
			if last := w.Path.LastField(); last != nil && w.Value == v {
				field = last.Head
			} else if w.IsLocal() && w.Value == v && w.Root.Type.Deref().Kind == ir.Array {
				field = r.storedIn(w.Root, depth)
			}
		case user.IsCall() && depth > 0:
			for _, callee := range user.Callees() {
				for _, param := range callee.Params {
					if field == nil && user.ArgumentFor(param) == v {
						field = r.storedIn(param, depth-1)
					}
				}
			}
		case user.Op == ir.Return && depth > 0:
			for _, call := range user.Func().Callers {
				if field == nil && call.Op == ir.Call && call.Type.Kind == ir.Signature {
					field = r.storedIn(call, depth-1)
				}
			}
		}
		if field != nil {
			return field
		}
	}
	return nil
}
