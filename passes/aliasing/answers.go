package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/roles/words"
)

// An answer is the set of things that an instruction may do to an intercepted call.
type answer uint8

const (
	continues answer = 1 << iota
	refuses
	emulates
	injects
)

// answerDepth is how many helpers may lie between a branch and the reply that it chooses.
const answerDepth = 4

func (sv *supervisor) answerOf(v *program.Value) answer {
	a, ok := sv.answers[v]
	if !ok {
		a = sv.answerIn(valueflow.Ref{Value: v}, answerDepth)
		sv.answers[v] = a
	}
	return a
}

func (sv *supervisor) answerIn(ref valueflow.Ref, depth int) (a answer) {
	v := ref.Value
	switch sv.ReplyAt(v) {
	case tool.Continues:
		if v.Op == ir.Store && !sv.MayHaveBits(ref.Arg(1), tool.ContinueFlag) {
			return 0
		}
		return continues
	case tool.Refuses:
		if values, complete := sv.Ints(v.Args[1], ref.Frame); complete && slices.Max(values) == 0 && slices.Min(values) == 0 {
			return 0
		}
		return refuses
	case tool.Emulates:
		if ref.Frame != nil && sv.PlaceOf(v.Args[0]).IsLocal() {
			return 0
		}
		return emulates
	case tool.Injects:
		return injects
	}
	if row := sv.Row(v, ref.Frame, model.Refuse); row != nil && len(row.When) == 0 || sv.Row(v, ref.Frame, model.Kill) != nil {
		return refuses
	}
	if !v.IsCall() || depth == 0 {
		return 0
	}
	// Only a number that is handed on makes the helper's answer depend on who called its caller.
	caller := ref.Frame
	if !slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return arg.Type.Kind == ir.Int && arg.Op != ir.Const }) {
		caller = nil
	}
	for _, callee := range v.Callees() {
		if sv.answering.ReachedBy(callee) {
			a |= sv.answerOfHelper(sv.Enter(caller, v, callee), depth-1)
		}
	}
	// A tracer's refusal also resumes the tracee, so where a helper does both its name has the last word.
	switch name := names.Called(v); {
	case a != 0 && words.Refuses(name):
		return refuses
	case a&continues != 0 && (words.Allowing.In(name) || words.Resuming.In(name)):
		return continues
	}
	return a
}

// A helper is a function that may answer, with how many more calls are followed from it.
type helper struct {
	frame *program.Frame
	depth int
}

func (sv *supervisor) answerOfHelper(f *program.Frame, depth int) answer {
	a, known := sv.helpers[helper{f, depth}]
	if !known && sv.budget.Spend(len(f.Callee.Values)) {
		for _, v := range f.Callee.Values {
			a |= sv.answerIn(valueflow.Ref{Value: v, Frame: f}, depth)
		}
		sv.helpers[helper{f, depth}] = a
	}
	return a
}

func (sv *supervisor) sites(fn *program.Func, is func(answer) bool) (sites []*program.Value) {
	for _, v := range fn.Values {
		if (v.Op == ir.Store || v.IsCall()) && is(sv.answerOf(v)) {
			sites = append(sites, v)
		}
	}
	return sites
}

// resumeAfter returns the instruction that lets the original call go on after an edge, or nil.
func (sv *supervisor) resumeAfter(edge program.Edge, goOns, takeOvers []*program.Value) *program.Value {
	obstacles := blocksOf(takeOvers)
	for _, goOn := range slices.Backward(goOns) {
		if edge.LeadsAround([]*program.Block{goOn.Block}, slices.DeleteFunc(slices.Clone(obstacles), func(b *program.Block) bool { return b == goOn.Block })) {
			return goOn
		}
	}
	// Otherwise the function must leave alone an answer that says so by default.
	ends := edge.From.Func.Ends()
	if sends := slices.DeleteFunc(sv.Calls(model.Reply), func(v *program.Value) bool { return v.Func() != edge.From.Func }); len(sends) > 0 {
		ends = blocksOf(sends)
	}
	if !edge.LeadsAround(ends, obstacles) {
		return nil
	}
	// A tracer's resume has a place of its own; a flag that was set beforehand has none.
	resume := sv.defaultResume(edge.From.Last())
	if resume != nil && !resume.IsCall() {
		return edge.From.Condition()
	}
	return resume
}

// defaultResume returns the instruction, around at, that lets the call go on unless something says otherwise.
func (sv *supervisor) defaultResume(at *program.Value) *program.Value {
	return sv.resumeAround(at, answerDepth, map[*program.Value]int{})
}

// resumeAround goes up through so many callers. Searched holds how far up from each call that has been done.
func (sv *supervisor) resumeAround(at *program.Value, depth int, searched map[*program.Value]int) *program.Value {
	if done, ok := searched[at]; ok && done >= depth {
		return nil
	}
	searched[at] = depth
	fn := at.Func()
	for _, v := range sv.sites(fn, func(a answer) bool { return a == continues }) {
		if v.Op == ir.Store && v.Dominates(at) || v.IsCall() && at.IsCall() && at.Precedes(v) && sv.Count(model.Continue) > 0 {
			return v
		}
	}
	if depth == 0 || slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.Op == ir.Store && sv.ReplyAt(v) != 0 && sv.PlaceOf(v.Args[0]).IsLocal()
	}) {
		return nil
	}
	for _, call := range fn.Callers {
		if resume := sv.resumeAround(call, depth-1, searched); resume != nil {
			return resume
		}
	}
	return nil
}
