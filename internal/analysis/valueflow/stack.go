package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
)

// A Site identifies an instruction in a call stack, as nearly as searches tell stacks apart.
type Site struct {
	value   *program.Value
	context program.Context
}

// SiteOf returns the site of ref.
func SiteOf(ref Ref) Site { return Site{ref.Value, ref.Frame.Context()} }

// Stack returns the calls that lead to ref, outermost first, and then ref itself.
func Stack(ref Ref) []Ref {
	stack := []Ref{ref}
	for f := ref.Frame; f != nil; f = f.Caller {
		stack = append(stack, Ref{Value: f.Call, Frame: f.Caller})
	}
	slices.Reverse(stack)
	return stack
}

// Precedes reports whether a can run before b, where both lie below the same entry point.
func Precedes(a, b Ref) bool {
	x, y := Diverge(a, b)
	return x.Value.Func() == y.Value.Func() && x.Value.Precedes(y.Value)
}

// Diverge returns the instructions at which the call stacks of a and b part.
func Diverge(a, b Ref) (x, y Ref) {
	x, y = a, b
	for x.Frame.Len() > y.Frame.Len() {
		x = callOf(x)
	}
	for y.Frame.Len() > x.Frame.Len() {
		y = callOf(y)
	}
	for x.Frame != y.Frame {
		x, y = callOf(x), callOf(y)
	}
	return x, y
}

// callOf returns the call that runs the function of ref.
func callOf(ref Ref) Ref { return Ref{Value: ref.Frame.Call, Frame: ref.Frame.Caller} }

// Outermost returns the first instruction of the stack of ref.
func Outermost(ref Ref) *program.Value {
	for f := ref.Frame; f != nil; f = f.Caller {
		ref.Value = f.Call
	}
	return ref.Value
}

// Below returns ref with one more call at the outer end of its stack.
func (g *Graph) Below(caller *program.Value, ref Ref) Ref {
	var f *program.Frame
	for _, on := range Stack(ref) {
		f, caller = g.Enter(f, caller, on.Value.Func()), on.Value
	}
	ref.Frame = f
	return ref
}

// Agrees reports whether each call on the stack of ref may run the next function, given what the stack passes down.
func (g *Graph) Agrees(ref Ref) bool {
	for f := ref.Frame; f != nil; f = f.Caller {
		if !slices.Contains(g.Targets(Ref{Value: f.Call, Frame: f.Caller}), f.Callee) {
			return false
		}
	}
	return true
}
