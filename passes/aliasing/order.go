package aliasing

import (
	"iter"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
)

// callsFollowedBy yields the instructions that run first, themselves or by their calls, and
// after which their function runs one of later in the same way.
func callsFollowedBy(first *program.Value, later ...*program.Value) iter.Seq[*program.Value] {
	return func(yield func(*program.Value) bool) {
		firsts, laters := program.NewSites(first), program.NewSites(later...)
		for fn := range program.Reaching([]*program.Func{first.Func()}) {
			if !laters.ReachedBy(fn) {
				continue
			}
			for _, call := range fn.Values {
				if !firsts.RunBy(call) {
					continue
				}
				follows := func(v *program.Value) bool { return laters.RunBy(v) && call.Precedes(v) }
				if slices.ContainsFunc(fn.Values, follows) && !yield(call) {
					return
				}
			}
		}
	}
}

// isFollowedBy reports whether some function makes the load and then, by another call, runs one of later.
func (l load) isFollowedBy(later ...*program.Value) bool {
	for range callsFollowedBy(valueflow.Outermost(l.Ref), later...) {
		return true
	}
	return false
}

// isUndoneBefore reports whether some function makes the load, then runs undo, and only then use.
func (l load) isUndoneBefore(undo, use *program.Value) bool {
	loading := program.NewSites(valueflow.Outermost(l.Ref))
	for call := range callsFollowedBy(undo, use) {
		loadsFirst := func(v *program.Value) bool { return loading.RunBy(v) && v.Precedes(call) }
		if loading.RunBy(call) || slices.ContainsFunc(call.Func().Values, loadsFirst) {
			return true
		}
	}
	return false
}
