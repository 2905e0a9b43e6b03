package program

import (
	"iter"
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

// Chains yields the calls by which fn may run, outermost first. A chain is one call, unless fn is
// a callback of the program's own helpers: it then starts at the call that hands fn to them.
//
//	retry(load) // runs load, although retry also runs save for another caller
func (fn *Func) Chains() iter.Seq[[]*Value] {
	return func(yield func([]*Value) bool) {
		for i, call := range fn.Callers {
			chain := fn.Callers[i : i+1 : i+1]
			switch {
			case len(call.Targets()) == 0:
			case call.Op == ir.Apply && !call.IsOpaque():
				if !fn.extend(chain, call.Args[0], map[*Value]bool{}, yield) {
					return
				}
			case !yield(chain):
				return
			}
		}
	}
}

// extend yields the chains that end in chain, whose first call passes or calls callee.
func (fn *Func) extend(chain []*Value, callee *Value, seen map[*Value]bool, yield func([]*Value) bool) bool {
	helper := chain[0].Func()
	switch callee = callee.Plain(); {
	case callee.Op == ir.Closure && callee.Symbol.Func != fn, callee.IsZero(), seen[callee] && callee.Op == ir.Param:
		return true
	case callee.Op == ir.Bound && callee.Symbol.Func != nil && callee.Symbol.Func != fn:
		return true
	case callee.Op != ir.Param, callee.Func() != helper, len(helper.Callers) == 0, slices.ContainsFunc(helper.Callers, (*Value).IsOpaque):
		return yield(chain)
	}
	seen[callee] = true
	for _, call := range helper.Callers {
		arg := call.ArgumentFor(callee)
		if arg != nil && !fn.extend(slices.Concat([]*Value{call}, chain), arg, seen, yield) {
			return false
		}
	}
	return true
}
