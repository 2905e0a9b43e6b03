package live

import (
	"iter"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
)

// Descend visits, in the order of the source, the instructions that an entry may run in the frames that enters admits.
// What lies in another event loop is left to that loop's own entry.
func (r *Liveness) Descend(entry *Entry, enters func(*program.Frame) bool, visit func(valueflow.Ref)) {
	frames := r.framesBelow(entry, enters)
	var descend func(*program.Func, *program.Frame)
	descend = func(fn *program.Func, f *program.Frame) {
		for ref := range r.instructionsOf(entry, fn, f) {
			if visit(ref); ref.Value.IsCall() {
				for _, inner := range frames[ref] {
					descend(inner.Callee, inner)
				}
			}
		}
	}
	descend(entry.Func, nil)
}

// framesBelow returns the frames that each call leads to. Of the stacks that are one way, it keeps the shortest.
func (r *Liveness) framesBelow(entry *Entry, enters func(*program.Frame) bool) map[valueflow.Ref][]*program.Frame {
	frames := map[valueflow.Ref][]*program.Frame{}
	seen, budget := map[way]bool{}, r.NewBudget(entry.Func)
	for queue := []*program.Frame{nil}; len(queue) > 0; queue = queue[1:] {
		f, fn := queue[0], entry.Func
		if f != nil {
			fn = f.Callee
		}
		if !budget.Spend(len(fn.Values)) {
			break
		}
		for call := range r.instructionsOf(entry, fn, f) {
			v := call.Value
			if !v.IsCall() || v.CallsBackOnce() {
				continue
			}
			for _, callee := range r.targetsOf(call) {
				if !enters(&program.Frame{Call: v, Callee: callee, Caller: f}) {
					continue
				}
				if inner := r.Enter(f, v, callee); !seen[wayOf(inner)] {
					seen[wayOf(inner)] = true
					frames[call], queue = append(frames[call], inner), append(queue, inner)
				}
			}
		}
	}
	return frames
}

// instructionsOf yields those of fn, run in frame f, that belong to an entry.
func (r *Liveness) instructionsOf(entry *Entry, fn *program.Func, f *program.Frame) iter.Seq[valueflow.Ref] {
	return func(yield func(valueflow.Ref) bool) {
		for _, b := range fn.Blocks {
			if len(b.Values) == 0 || !r.BelongsTo(entry, valueflow.Ref{Value: b.Last(), Frame: f}) {
				continue
			}
			for _, v := range b.Values {
				if !yield(valueflow.Ref{Value: v, Frame: f}) {
					return
				}
			}
		}
	}
}

// BelongsTo reports whether an instruction that an entry leads to is the entry's own, and not that of another loop.
func (r *Liveness) BelongsTo(entry *Entry, ref valueflow.Ref) bool {
	if ref.Frame == nil && !entry.Covers(ref.Value) {
		return false
	}
	return !r.inOtherLoop(entry, ref.Value)
}

func (r *Liveness) inOtherLoop(entry *Entry, v *program.Value) bool {
	return slices.ContainsFunc(r.entriesOf[v.Func()], func(other *Entry) bool {
		if other.Loop == nil {
			return false
		}
		isOuter := entry.Loop != nil && other.Loop.Contains(entry.Loop.Header)
		return !isOuter && other.Covers(v)
	})
}
