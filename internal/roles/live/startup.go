package live

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// RunsAtStart reports whether main or an initializer may call fn itself: on its own goroutine, and in no open loop.
func (r *Liveness) RunsAtStart(fn *program.Func) bool { return r.atStart[fn] }

func (r *Liveness) findStartUp() {
	r.atStart = map[*program.Func]bool{}
	for _, fn := range r.Funcs {
		if fn.IsStart() {
			r.mark(r.atStart, fn, areMadeOnce)
		}
	}
}

func areMadeOnce(calls []*program.Value) bool {
	return !slices.ContainsFunc(calls, func(call *program.Value) bool { return !isMadeOnce(call) })
}

// isMadeOnce reports whether a call is neither a go statement nor in an open loop.
func isMadeOnce(call *program.Value) bool {
	for loop := call.Block.Loop(); loop != nil; loop = loop.Outer {
		if loop.Open {
			return false
		}
	}
	return call.Mode&ir.Go == 0
}

func isMadeAtStart(fn *program.Func) bool {
	return len(fn.Makers) > 0 && !slices.ContainsFunc(fn.Makers, func(maker *program.Value) bool { return !maker.Func().IsStart() })
}
