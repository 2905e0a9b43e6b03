package lower

import (
	"cmp"
	"slices"

	"golang.org/x/tools/go/callgraph/vta"
	"golang.org/x/tools/go/ssa"
)

// settleCalls returns the targets that variable type analysis finds for dynamic
// calls from the package alone. They serve a call for which points-to finds no
// target, as when the container that holds it has been through a library.
func settleCalls(functions []*ssa.Function) map[ssa.CallInstruction][]*ssa.Function {
	scope := map[*ssa.Function]bool{}
	var add func(*ssa.Function)
	add = func(fn *ssa.Function) {
		// VTA is defined for instantiated code only.
		if fn == nil || fn.TypeParams().Len() > 0 {
			return
		}
		scope[fn] = true
		for _, literal := range fn.AnonFuncs {
			add(literal)
		}
	}
	for _, fn := range functions {
		add(fn)
	}
	if !callsStoredFunction(scope) {
		return nil
	}

	settled := map[ssa.CallInstruction][]*ssa.Function{}
	for _, node := range vta.CallGraph(scope, nil).Nodes {
		for _, edge := range node.Out {
			if scope[edge.Callee.Func] && edge.Site.Common().StaticCallee() == nil {
				settled[edge.Site] = append(settled[edge.Site], edge.Callee.Func)
			}
		}
	}
	for _, targets := range settled {
		slices.SortFunc(targets, func(a, b *ssa.Function) int { return cmp.Compare(a.String(), b.String()) })
	}
	return settled
}

// callsStoredFunction reports whether any call takes its target out of a container,
// a pointer or an assertion. Without one, VTA would add nothing for its cost.
func callsStoredFunction(scope map[*ssa.Function]bool) bool {
	for fn := range scope {
		for _, block := range fn.Blocks {
			for _, instr := range block.Instrs {
				if call, ok := instr.(ssa.CallInstruction); ok && isStored(call.Common().Value) {
					return true
				}
			}
		}
	}
	return false
}

func isStored(v ssa.Value) bool {
	switch v := v.(type) {
	case *ssa.Lookup, *ssa.Index, *ssa.TypeAssert:
		return true
	case *ssa.Extract:
		return isStored(v.Tuple)
	case *ssa.UnOp:
		_, throughPointer := v.X.(*ssa.UnOp)
		return throughPointer
	}
	return false
}
