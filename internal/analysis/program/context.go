package program

import "slices"

// A Context stands for the call stacks that hand their innermost function the same data: those
// that end in the same call, and differ only in calls that forward their caller's parameters.
// A search that visits a function once for each context tells apart any number of callers through
// any number of wrappers, and is not exponential on diamonds. The zero Context is that of the nil frame.
type Context int32

// maxContextCalls is how many calls with arguments of their own a context holds, outermost first. It makes recursion end.
const maxContextCalls = 4

// A contextKey extends a context by one call.
type contextKey struct {
	outer  Context
	call   *Value
	callee *Func
}

// A frameContext is computed on demand.
type frameContext struct {
	own   Context
	base  Context // for the frames below
	calls int     // in base
}

// Context returns the context of the stack.
func (f *Frame) Context() Context { return f.contextOf().own }

// Base returns the part of the context that the frames below f share: all but a call that only forwards, or lies too deep to be told apart.
func (f *Frame) Base() Context { return f.contextOf().base }

func (f *Frame) contextOf() frameContext {
	if f == nil {
		return frameContext{}
	}
	if f.context.own != 0 {
		return f.context
	}
	c := f.Caller.contextOf()
	c.own = f.program.internContext(contextKey{c.base, f.Call, f.Callee})
	if c.calls < maxContextCalls && !f.Call.forwards() {
		c.base, c.calls = c.own, c.calls+1
	}
	f.context = c
	return c
}

func (p *Program) internContext(key contextKey) Context {
	if p.contexts[key] == 0 {
		p.contexts[key] = Context(len(p.contexts) + 1)
	}
	return p.contexts[key]
}

// forwards reports whether a call passes exactly the parameters of its own function.
func (v *Value) forwards() bool {
	return slices.EqualFunc(v.Args, v.Func().Params, func(arg, param *Value) bool { return arg.Plain() == param })
}
