package typestate

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// maxDefers is of how many conditional defer statements a path remembers whether they ran, which doubles the paths each time.
// Any further ones are taken both to run and not to.
const maxDefers = 6

// postpone notes a defer statement, unless its call cannot change the state.
func (r *run[S]) postpone(call *program.Value, c config[S]) config[S] {
	if !call.IsOpaque() && !slices.ContainsFunc(call.Targets(), func(fn *program.Func) bool { return setsCaptured(fn) || r.Enters(fn) }) {
		return c
	}
	if !slices.Contains(r.defers, call) {
		r.defers = append(r.defers, call)
		if len(r.tracked) < maxDefers && !runsOnEveryPath(call) {
			r.tracked = append(r.tracked, call)
		}
	}
	if i := slices.Index(r.tracked, call); i >= 0 {
		c.deferred |= 1 << i
	}
	return c
}

// runsOnEveryPath reports whether every return that can follow an instruction must.
func runsOnEveryPath(v *program.Value) bool {
	return v.Block.Loop() == nil && !slices.ContainsFunc(v.Func().Returns, func(ret *program.Value) bool { return v.Precedes(ret) && !v.Dominates(ret) })
}

// runDefers runs the calls that were deferred on the way to at, the last one first.
func (r *run[S]) runDefers(at *program.Value, c config[S]) []config[S] {
	configs := []config[S]{c}
	deferred := slices.Clone(r.defers)
	slices.SortFunc(deferred, func(a, b *program.Value) int {
		if a.Precedes(b) {
			return 1
		}
		return -1
	})
	for _, call := range deferred {
		var next []config[S]
		switch i := slices.Index(r.tracked, call); {
		case i >= 0 && c.deferred&(1<<i) == 0, i < 0 && !call.Precedes(at):
			continue
		case i < 0 && !call.Dominates(at):
			next = slices.Clone(configs)
		}
		for _, c := range configs {
			next = append(next, r.apply(call, c)...)
		}
		configs = merge(next)
	}
	return configs
}

// panics reports whether a block ends in a panic, or in a call of one of the program's functions that never returns. Deferred calls may still run.
func panics(b *program.Block) bool {
	last := b.Last()
	if last == nil || len(b.Succs) > 0 {
		return false
	}
	return last.Op == ir.Panic || len(last.Callees()) > 0
}

// unwind runs the deferred calls after a panic. If one of them may recover, the function returns.
func (r *run[S]) unwind(at *program.Value, c config[S]) {
	after := r.runDefers(at, c)
	recovers := func(fn *program.Func) bool {
		return slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return v.IsBuiltin("recover") })
	}
	if !slices.ContainsFunc(at.Func().Values, func(v *program.Value) bool {
		return v.Mode&ir.Defer != 0 && v.Precedes(at) && slices.ContainsFunc(v.Targets(), recovers)
	}) {
		return
	}
	for _, c := range after {
		r.finish(Outcome[S]{State: c.state, Status: Unknown})
	}
}
