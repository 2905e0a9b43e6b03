package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A summary holds the parameters that one result of a callee, or what it writes through one
// parameter, comes from. The callee is sliced once, and each caller goes on from those parameters.
type summary struct {
	id      int32          // positive
	frame   *program.Frame // of the first caller, in which the callee's steps are visited
	callers []caller
	exits   []*Step
}

// A caller is a step that has entered a callee.
type caller struct {
	step  *Step
	frame *program.Frame // the callee's
}

// An entry identifies a summary. It includes the innermost calls, so that a
// visitor sees a helper once for each place that uses it.
type entry struct {
	call, outer *program.Value
	callee      *program.Func
	index       int // of the result; for a parameter, -1 less its index
	path        *Path
	flags       flags
}

// of returns the summary, among this and those of its first callers, that is for frame f.
func (sum *summary) of(f *program.Frame) *summary {
	for sum != nil && sum.frame != f {
		if f == nil || sum.frame.Depth < f.Depth {
			return nil
		}
		sum = sum.callers[0].step.in
	}
	return sum
}

// Frames returns call stacks in which a finished slice has reached s, starting with s.Frame.
// A summarized callee is visited in its first stack only; these have each of the calls that share the summary.
func (g *Graph) Frames(s *Step) []*program.Frame {
	if s.in == nil {
		return []*program.Frame{s.Frame}
	}
	return g.framesOf(s.in, map[*summary]bool{})
}

func (g *Graph) framesOf(sum *summary, seen map[*summary]bool) (frames []*program.Frame) {
	seen[sum] = true
	for _, c := range sum.callers {
		outer := c.step.in.of(c.frame.Caller)
		if outer == nil || seen[outer] {
			frames = append(frames, c.frame)
			continue
		}
		for _, f := range g.framesOf(outer, seen) {
			frames = append(frames, g.Enter(f, c.frame.Call, c.frame.Callee))
		}
	}
	return frames
}

// enter moves the step inside, which follows s, into a callee. It reports false if the
// callee has been entered so before; s then goes on from the summary.
func (w *slicer) enter(inside, s *Step, call Ref, callee *program.Func, index int) bool {
	if w.edge != nil {
		return true
	}
	id := entry{call: call.Value, callee: callee, index: index, path: inside.Path, flags: inside.flags()}
	if call.Frame != nil && !w.Heap {
		id.outer = call.Frame.Call
	}
	if w.summaries == nil {
		w.summaries, w.uses = map[entry]*summary{}, map[entry]int{}
	}
	if w.summaries[id] == nil && (w.Share && !takesCode(callee) || w.isLarge()) {
		shared := entry{callee: callee, index: index, path: id.path, flags: id.flags}
		if w.uses[shared]++; w.uses[shared] > maxUses {
			id = shared
		}
	}
	c := caller{s, w.Enter(call.Frame, call.Value, callee)}
	if sum := w.summaries[id]; sum != nil {
		sum.callers = append(sum.callers, c)
		for _, exit := range sum.exits {
			w.resume(c, exit)
		}
		return false
	}
	inside.Frame, inside.in = c.frame, &summary{id: int32(len(w.summaries)) + 1, frame: c.frame, callers: []caller{c}}
	w.summaries[id] = inside.in
	return true
}

// maxUses is how many calls of a function get summaries of their own in a slice that may share them.
const maxUses = 4

// takesCode reports whether what fn calls may depend on what it is passed.
func takesCode(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Params, func(p *program.Value) bool {
		return p.Type.Kind == ir.Signature || p.Type.Kind == ir.Interface && len(p.Type.Methods) > 0 && !p.Type.IsContext()
	})
}

// leave steps from a parameter to the argument of each call that the slice came in by.
func (w *slicer) leave(param *Step) {
	w.passOut(param)
	if sum := param.in; sum != nil {
		sum.exits = append(sum.exits, param)
		for _, c := range sum.callers[1:] {
			w.resume(c, param)
		}
	}
}

// resume lets a later caller go on from an exit. The steps within the callee are left out of its chain.
func (w *slicer) resume(c caller, exit *Step) {
	via := Same
	if exit.Changed && !c.step.Changed {
		via = Computed
	}
	param := c.step.next(via, Ref{exit.Value, c.frame, exit.Path})
	param.Mark, param.Base, param.in = exit.Mark, exit.Base, c.step.in
	w.passOut(&param)
}

func (w *slicer) passOut(param *Step) {
	if !w.expandArgument(param, param.Frame.Call, param.Frame.Caller) {
		w.origin(param)
	}
}
