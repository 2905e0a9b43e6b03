package program

// A Frame is a call stack. The nil Frame stands for any caller.
// Frames are canonical, so equal stacks are the same pointer.
type Frame struct {
	Call   *Value
	Callee *Func
	Caller *Frame
	Depth  int
	recent int32
}

type frameKey struct {
	call   *Value
	callee *Func
	caller *Frame
}

// recentCalls are the innermost calls of a stack.
type recentCalls [3]*Value

// Enter returns the frame in which call, made in caller, runs callee.
func (p *Program) Enter(caller *Frame, call *Value, callee *Func) *Frame {
	key := frameKey{call, callee, caller}
	if f := p.frames[key]; f != nil {
		return f
	}
	f := &Frame{Call: call, Callee: callee, Caller: caller, Depth: 1}
	if caller != nil {
		f.Depth += caller.Depth
	}
	var calls recentCalls
	for i, outer := 0, f; i < len(calls) && outer != nil; i, outer = i+1, outer.Caller {
		calls[i] = outer.Call
	}
	if f.recent = p.recents[calls]; f.recent == 0 {
		f.recent = int32(len(p.recents) + 1)
		p.recents[calls] = f.recent
	}
	p.frames[key] = f
	return f
}

// Recent identifies the innermost calls of f. A search that visits a value once
// for each Recent ends on recursion, and is not exponential on diamonds.
func (f *Frame) Recent() int32 {
	if f == nil {
		return 0
	}
	return f.recent
}

// Calls returns the calls of the stack, outermost first.
func (f *Frame) Calls() []*Value {
	if f == nil {
		return nil
	}
	calls := make([]*Value, f.Depth)
	for ; f != nil; f = f.Caller {
		calls[f.Depth-1] = f.Call
	}
	return calls
}

// Of returns the innermost frame of the stack that runs fn, or nil.
func (f *Frame) Of(fn *Func) *Frame {
	for f != nil && f.Callee != fn {
		f = f.Caller
	}
	return f
}

// Has reports whether a call is on the stack.
func (f *Frame) Has(call *Value) bool {
	for f != nil && f.Call != call {
		f = f.Caller
	}
	return f != nil
}

// Agrees reports whether the stacks may be the same: neither contradicts what the other knows.
func (f *Frame) Agrees(g *Frame) bool {
	for ; f != nil && g != nil && f != g; f, g = f.Caller, g.Caller {
		if f.Call != g.Call {
			return false
		}
	}
	return true
}
