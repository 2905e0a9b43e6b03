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
				if !fn.extend(chain, call.Args[0], map[*Value][]*Value{}, yield) {
					return
				}
			case !yield(chain):
				return
			}
		}
	}
}

// extend yields the chains that end in chain, whose first call passes or calls callee.
// A parameter is traced to its callers once. Heads then holds calls that bring fn to it, for the other chains from there.
func (fn *Func) extend(chain []*Value, callee *Value, heads map[*Value][]*Value, yield func([]*Value) bool) bool {
	helper := chain[0].Func()
	switch callee = callee.Plain(); {
	case callee.Op == ir.Closure && callee.Symbol.Func != fn, callee.IsZero():
		return true
	case callee.Op == ir.Bound && callee.Symbol.Func != nil && callee.Symbol.Func != fn:
		return true
	case callee.Op != ir.Param, callee.Func() != helper, len(helper.Callers) == 0, helper.OpaqueCaller() != nil:
		return yield(chain)
	}
	if head, seen := heads[callee]; seen {
		return head == nil || yield(slices.Concat(head, chain))
	}
	heads[callee] = nil
	note := func(whole []*Value) bool {
		heads[callee] = whole[:len(whole)-len(chain)]
		return yield(whole)
	}
	passers := callee.passers()
	for _, call := range slices.Concat(passers.anyFunc, passers.byFunc[fn]) {
		arg := call.ArgumentFor(callee)
		if arg != nil && !fn.extend(slices.Concat([]*Value{call}, chain), arg, heads, note) {
			return false
		}
	}
	return true
}
