package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// Operands of seccomp(2).
const (
	setModeFilter = 1
	tsync         = 1
)

// checkInjected finds a filter that a ptracer puts on one thread of its tracee. It does so by a
// function that sets the registers, and that is given the number of a call and then its arguments.
func checkInjected(s *check.Subject) {
	var setters []*program.Func
	for _, call := range s.Calls(model.SetRegisters) {
		setters = append(setters, call.Func())
	}
	injecting := program.Reaching(setters)
	for _, fn := range s.Funcs {
		if !injecting[fn] {
			continue
		}
		for _, call := range fn.Callers {
			if !call.IsOpaque() && filtersOneThread(s, integersOf(s, call)) {
				reportPartial(s, call, nil, "%s makes one thread of the tracee install the filter, and its other threads stay unfiltered",
					"Add SECCOMP_FILTER_FLAG_TSYNC to the flags of seccomp, and treat a result other than 0 as a failure.")
			}
		}
	}
}

// integersOf returns the integer arguments of a call, with the variadic ones.
func integersOf(s *check.Subject, call *program.Value) (integers []*program.Value) {
	for _, arg := range call.Arguments() {
		elements := []*program.Value{arg}
		if arg.Type.Kind == ir.Slice {
			elements, _ = s.Elements(arg)
		}
		integers = append(integers, slices.DeleteFunc(elements, func(v *program.Value) bool { return v.Type.Kind != ir.Int })...)
	}
	return integers
}

// filtersOneThread reports whether some integers hold prctl(PR_SET_SECCOMP), or seccomp(SET_MODE_FILTER) without TSYNC.
func filtersOneThread(s *check.Subject, integers []*program.Value) bool {
	is := func(v *program.Value, values ...int64) bool {
		return v.Op == ir.Const && slices.Contains(values, v.Int())
	}
	for i := 0; i+2 < len(integers); i++ {
		number, operation, flags := integers[i], integers[i+1], valueflow.Ref{Value: integers[i+2]}
		if is(number, s.SystemConstants("SYS_PRCTL")...) && is(operation, s.SystemConstants("PR_SET_SECCOMP")...) {
			return true
		}
		if is(number, s.SystemConstants("SYS_SECCOMP")...) && is(operation, setModeFilter) {
			return s.LacksBits(flags, tsync)
		}
	}
	return false
}
