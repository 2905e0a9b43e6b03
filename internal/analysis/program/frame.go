package program

import "github.com/policylint/policylint/internal/ir"

// A Frame is a call stack. The nil Frame stands for any caller.
// Frames are canonical, so equal stacks are the same pointer.
type Frame struct {
	Call   *Value
	Callee *Func
	Caller *Frame
	Depth  int

	id      int32
	program *Program
	context frameContext
}

type frameKey struct {
	call   *Value
	callee *Func
	caller *Frame
}

// Enter returns the frame in which call, made in caller, runs callee.
func (p *Program) Enter(caller *Frame, call *Value, callee *Func) *Frame {
	key := frameKey{call, callee, caller}
	if f := p.frames[key]; f != nil {
		return f
	}
	f := &Frame{Call: call, Callee: callee, Caller: caller, Depth: 1, id: int32(len(p.frames)) + 1, program: p}
	if caller != nil {
		f.Depth += caller.Depth
	}
	p.frames[key] = f
	return f
}

// ID returns a positive number for a frame that [Program.Enter] has made. That of nil is 0.
func (f *Frame) ID() int32 {
	if f == nil {
		return 0
	}
	return f.id
}

// Len returns how many calls the stack has.
func (f *Frame) Len() int {
	if f == nil {
		return 0
	}
	return f.Depth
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

// FramesPassing returns a frame for each call of the function whose parameter v is. For any other value, it returns the nil one.
func (p *Program) FramesPassing(v *Value) (frames []*Frame) {
	if v = v.Plain(); v.Op != ir.Param {
		return []*Frame{nil}
	}
	for _, call := range v.Func().Callers {
		frames = append(frames, p.Enter(nil, call, v.Func()))
	}
	return frames
}
