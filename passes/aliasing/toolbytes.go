package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// bytesBehind returns the read of the tool's memory that a condition depends on.
func (sv *supervisor) bytesBehind(cond *program.Value) *valueflow.Step {
	return sv.judged.Get(cond, func() *valueflow.Step {
		q := valueflow.Query{Derive: true, Keys: true, Control: true, Ascend: true, Visit: sv.carriesJudgement}
		return sv.Find(q, valueflow.Ref{Value: cond}, sv.ReadsToolMemory)
	})
}

// findLoops notes the functions whose event loops read the tool's memory. What they are given is older than any call that they intercept.
func (sv *supervisor) findLoops() {
	for v := range sv.Values() {
		if !sv.reading.ReachedBy(v.Func()) || !slices.ContainsFunc(v.Callees(), sv.reading.ReachedBy) {
			continue
		}
		if loop := v.Block.Loop(); loop != nil && loop.Open && slices.ContainsFunc(v.Callees(), sv.answering.ReachedBy) {
			sv.loops[v.Func()] = true
		}
	}
}

// The marks of the slice for bytes.
const (
	inData       = 1 << iota // it has left the verdict for the data behind it, where branches do not choose the verdict
	behindBranch             // it has passed a branch or a key
)

// carriesJudgement keeps the search to what is made of the bytes. Whether the read succeeded, or how much it gave, is no judgement of them.
func (sv *supervisor) carriesJudgement(s *valueflow.Step) bool {
	v, call := s.Value, s.Site()
	switch {
	case s.Via == valueflow.Selects:
		s.Mark |= inData | behindBranch
	case s.Via == valueflow.Decides:
		s.Mark |= behindBranch
	case s.Via == valueflow.Computed && v.Type.IsReference():
		s.Mark |= inData
	}
	switch {
	case v.Op == ir.Param && s.Frame == nil && sv.loops[v.Func()]:
		return false
	case s.Via == valueflow.Decides && s.Mark&inData != 0:
		return false
	case s.Via == valueflow.Decides && !s.From.Value.Type.IsStatus() && sv.GivesUp(s.Edge.From):
		return false // the results beside such an error mean nothing
	case s.Mark&behindBranch != 0 && isOtherField(s):
		return false
	case sv.reading.Has(call) && !s.IsOutput():
		return false
	case v.Type.IsStatus() && call.IsCall() && !s.IsOutput():
		return slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return sv.LeadsToDecision(fn) || sv.refusesItself(fn) })
	case v.Type.Kind == ir.Bool && v != call && slices.ContainsFunc(call.Callees(), sv.onlyReads):
		return false
	}
	source := sv.SourceOf(s)
	return !v.IsBuiltin("len") && source != model.SyscallArgs && source != model.Syscall
}

// isOtherField reports whether a step is merely some field of an object whose pointer is of interest.
func isOtherField(s *valueflow.Step) bool {
	if !s.Within || !s.IsFieldStore() {
		return false
	}
	return s.From.Value.Type.Kind == ir.Pointer && s.From.Value.Op != ir.Alloc
}

func (sv *supervisor) onlyReads(fn *program.Func) bool {
	return sv.reading.ReachedBy(fn) && !sv.LeadsToDecision(fn)
}

func (sv *supervisor) refusesItself(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Blocks, func(b *program.Block) bool { return sv.Refusal(b) != nil })
}
