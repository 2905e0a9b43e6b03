package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
)

// An answer is the set of things that an instruction may do to an intercepted call.
type answer uint8

const (
	continues answer = 1 << iota
	refuses
	emulates
	injects
	rewrites // the registers of a tracee, and nothing shows yet to what end
)

func (sv *supervisor) answerOf(v *program.Value) answer {
	return sv.answers.Get(v, func() answer { return sv.answerIn(valueflow.Ref{Value: v}) })
}

func (sv *supervisor) answerIn(ref valueflow.Ref) answer {
	v := ref.Value
	switch sv.ReplyAt(v) {
	case tool.Continues:
		if v.Op == ir.Store && !sv.MayHaveBits(ref.Arg(1), tool.ContinueFlag) {
			return 0
		}
		return continues
	case tool.Refuses:
		if values, complete := sv.Ints(v.Args[1], ref.Frame); complete && slices.Equal(values, []int64{0}) {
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
	if !v.IsCall() {
		return 0
	}
	var a answer
	switch row := sv.Row(v, ref.Frame, model.Refuse, model.Kill); {
	case sv.Row(v, ref.Frame, model.SetRegisters) != nil:
		a = rewrites
	case alwaysRefuses(row):
		return refuses
	default:
		a = sv.answerOfCall(ref)
	}
	if a&rewrites != 0 && spoilsCall(v) {
		return a&^rewrites | refuses
	}
	return a
}

// alwaysRefuses reports whether a row, which may be nil, kills or refuses whatever the operands of its call are.
func alwaysRefuses(row *model.Row) bool {
	if row == nil {
		return false
	}
	return row.Effect == model.Kill || len(row.When) == 0
}

// spoilsCall reports whether the registers that an instruction sets make the call fail: on the way
// there, one is given a constant, or a helper a negative number. A tracer also sets them to make calls of its own.
func spoilsCall(set *program.Value) bool {
	isNegative := func(v *program.Value) bool {
		for v.Op == ir.Convert {
			v = v.Args[0]
		}
		if v.Op == ir.Const {
			return v.Int() < 0
		}
		return v.Op == ir.Other && len(v.Args) == 1 && v.Type.Kind == ir.Int // -x or ^x
	}
	return slices.ContainsFunc(set.Func().Values, func(v *program.Value) bool {
		switch {
		case v != set && !v.Precedes(set):
			return false
		case v.Op == ir.Store && isRegister(v.Args[0]):
			return v.Args[1].Op == ir.Const || isNegative(v.Args[1])
		}
		return v.IsCall() && slices.ContainsFunc(v.Args, isNegative)
	})
}

// isRegister reports whether an address lies in a library's struct.
func isRegister(address *program.Value) bool {
	if address.Op == ir.Index {
		address = address.Args[0]
	}
	return address.Op == ir.Field && !address.IsOwnField()
}

// answerOfCall returns what the helpers that a call runs may do.
func (sv *supervisor) answerOfCall(ref valueflow.Ref) (a answer) {
	call, caller := ref.Value, ref.Frame
	// Only a number that is passed through makes a helper's answer depend on who called its caller.
	isPassedThrough := func(arg *program.Value) bool { return arg.Type.Kind == ir.Int && arg.Op != ir.Const }
	if !slices.ContainsFunc(call.Args, isPassedThrough) || caller.Has(call) || !hasConstantArgument(caller) {
		caller = nil
	}
	for _, callee := range call.Callees() {
		if sv.answering.ReachedBy(callee) {
			a |= sv.answerOfHelper(sv.Enter(caller, call, callee))
		}
	}
	if a&continues == 0 {
		return a
	}
	if a == continues && !sv.isTracing(call) {
		return a
	}
	// A tracer's helper often both changes the tracee and resumes it. Its name then says whether it refuses or allows.
	switch name := names.Called(call); {
	case names.IsRefusal(name):
		return refuses
	case names.LetsGoOn(name):
		return continues
	}
	return a
}

// hasConstantArgument reports whether some call on a stack passes an integer constant.
func hasConstantArgument(f *program.Frame) bool {
	return slices.ContainsFunc(f.Calls(), func(call *program.Value) bool {
		return slices.ContainsFunc(call.Args, func(arg *program.Value) bool { return arg.Op == ir.Const && arg.Type.Kind == ir.Int })
	})
}

// isTracing reports whether a call resumes a tracee, or may lead to that.
func (sv *supervisor) isTracing(call *program.Value) bool {
	return sv.resuming.RunBy(call)
}

// answerOfHelper returns what a function may do in one call stack. Resuming a tracee whose call has been made to fail is part of refusing.
func (sv *supervisor) answerOfHelper(f *program.Frame) answer {
	a, known := sv.helpers[f]
	if known || !sv.budget.Spend(len(f.Callee.Values)) {
		return a
	}
	sv.helpers[f] = 0 // for a recursive call
	var refusals []*program.Value
	for _, v := range f.Callee.Values {
		each := sv.answerIn(valueflow.Ref{Value: v, Frame: f})
		if each == refuses {
			refusals = append(refusals, v)
		}
		comesFirst := func(r *program.Value) bool { return r.Dominates(v) }
		if each == continues && sv.isTracing(v) && slices.ContainsFunc(refusals, comesFirst) {
			continue
		}
		a |= each
	}
	sv.helpers[f] = a
	return a
}

func (sv *supervisor) sites(fn *program.Func, is func(answer) bool) (sites []*program.Value) {
	for _, v := range fn.Values {
		if v.Op != ir.Store && !v.IsCall() {
			continue
		}
		if is(sv.answerOf(v)) {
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
	// A call that resumes a tracee is the place to report. For a flag that was set beforehand, the branch is.
	resume := sv.defaultResume(edge.From.Last())
	if resume != nil && !resume.IsCall() {
		return edge.From.Condition()
	}
	return resume
}

// defaultResume returns the instruction, around at, that lets the call go on unless something says otherwise.
func (sv *supervisor) defaultResume(at *program.Value) *program.Value {
	return sv.resumeAround(at, map[*program.Value]bool{})
}

// resumeAround goes up through the callers, as far as the function that makes the answer.
func (sv *supervisor) resumeAround(at *program.Value, searched map[*program.Value]bool) *program.Value {
	if searched[at] {
		return nil
	}
	searched[at] = true
	fn := at.Func()
	for _, v := range sv.sites(fn, func(a answer) bool { return a == continues }) {
		if v.Op == ir.Store && v.Dominates(at) {
			return v
		}
		if at.IsCall() && at.Precedes(v) && sv.isTracing(v) {
			return v
		}
	}
	if slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.Op == ir.Store && sv.ReplyAt(v) != 0 && sv.PlaceOf(v.Args[0]).IsLocal()
	}) {
		return nil
	}
	for _, call := range fn.Callers {
		if resume := sv.resumeAround(call, searched); resume != nil {
			return resume
		}
	}
	return nil
}
