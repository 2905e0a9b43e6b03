package typestate

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

func (e *Explorer[S]) shared(fs facts, fn *program.Func) facts {
	return fs.keep(func(f fact) bool { return e.isCapturedBy(f.key, fn) })
}

// given returns what a callee starts out knowing, and whether that includes an error's being nil or not,
// or a flag or list that it may branch on.
func (e *Explorer[S]) given(call *program.Value, callee *program.Func, fs facts) (given facts, telling bool) {
	given = e.shared(fs, callee)
	if call.IsOpaque() {
		return given, false
	}
	for _, param := range callee.Params {
		arg := call.ArgumentFor(param)
		if arg == nil || arg.Op != ir.Const && arg.Type.Kind == ir.Pointer {
			continue
		}
		if t := e.truth(arg, fs); t != Unknown && len(param.Users()) > 0 {
			given = given.with(e.intern(key{root: param}), t)
			telling = telling || param.Type.IsError() || arg.Type.Kind == ir.Bool || arg.Type.Kind == ir.Slice && arg.Op == ir.Param
		}
	}
	return given, telling
}

// Past this many facts, no condition is tried both ways, which bounds the cases.
const maxFacts = 8

// copiedFlag returns the flag that an instruction copies to a local variable, if both are used again.
func (e *Explorer[S]) copiedFlag(v *program.Value, fs facts) (int32, bool) {
	if v.Op != ir.Store || v.Args[1].Type.Kind != ir.Bool || v.Args[0].Op != ir.Alloc || len(fs) >= maxFacts || e.truth(v.Args[1], fs) != Unknown {
		return 0, false
	}
	id, _ := e.keyOf(v.Args[1])
	variable, _ := e.placeKey(v.Args[0])
	return id, e.uses(v.Func())[id] > 1 && e.uses(v.Func())[variable] > 0
}

// steering returns a flag or list that may decide among the outcomes of a call, and that the caller uses again.
// Trying the call with it set and unset ties the callee's branches to the caller's.
func (e *Explorer[S]) steering(call *program.Value, fs facts) (int32, bool) {
	if call.IsOpaque() || call.IsConcurrent() || len(fs) >= maxFacts {
		return 0, false
	}
	changes := slices.ContainsFunc(call.Callees(), e.Enters)
	for _, arg := range call.Args {
		if arg.Type.Kind != ir.Bool && (arg.Type.Kind != ir.Slice || !changes) || e.truth(arg, fs) != Unknown {
			continue
		}
		if id, _ := e.keyOf(arg); e.uses(call.Func())[id] > 1 {
			return id, true
		}
	}
	return 0, false
}

func (e *Explorer[S]) call(call valueflow.Ref, c config[S]) (outcomes []Outcome[S]) {
	v := call.Value
	targets := e.Graph.Targets(call)
	for _, callee := range targets {
		given, telling := e.given(v, callee, c.facts)
		if !e.entersBy(call, callee) && !(len(callee.Blocks) <= maxWrapperBlocks && (telling || passesFlag(callee))) && !setsCaptured(callee) {
			outcomes = append(outcomes, Stay(c.state)...)
			continue
		}
		outcomes = append(outcomes, e.summarize(callee, e.Graph.Enter(call.Frame, v, callee), c.state, given)...)
	}
	if len(targets) == 0 || e.maySkipCallback(call) {
		outcomes = append(outcomes, Stay(c.state)...)
	}
	return outcomes
}

func (e *Explorer[S]) entersBy(call valueflow.Ref, callee *program.Func) bool {
	return e.Enters(callee) && e.enters(callee, e.Graph.Enter(call.Frame, call.Value, callee))
}

// maxWrapperBlocks bounds the functions that are entered only to see what they make of an error.
const maxWrapperBlocks = 12

// setsCaptured reports whether a literal assigns to a variable of its parent that a branch might test.
func setsCaptured(fn *program.Func) bool {
	return slices.ContainsFunc(fn.FreeVars, func(v *program.Value) bool {
		return slices.ContainsFunc(v.Users(), func(user *program.Value) bool { return user.Op == ir.Store && user.Args[0] == v })
	})
}

// passesFlag reports whether fn hands a flag to another function, which may refuse because of it.
func passesFlag(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.IsCall() && !v.IsOpaque() && CanFail(v) && slices.ContainsFunc(v.Args, func(arg *program.Value) bool { return arg.Type.Kind == ir.Bool })
	})
}

// maySkipCallback reports whether a library call iterates, and so may never run its callback.
func (e *Explorer[S]) maySkipCallback(call valueflow.Ref) bool {
	v := call.Value
	if !v.IsOpaque() || v.Timing() != model.Now || v.Type.IsError() || e.Graph.Row(v, nil, model.Commit) != nil {
		return false
	}
	return e.Assume == nil || !e.Assume(call.Arg(0))
}
