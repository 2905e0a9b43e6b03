package program

import "github.com/policylint/policylint/internal/ir"

// A Context stands for the call stacks that end in the same call and hand its callee the same data.
// A search that visits a function once for each context tells apart any number of
// callers through any number of wrappers, yet ends on recursion and is not exponential on diamonds.
// The zero Context is that of the nil frame.
type Context int32

// A handover says where the data of a parameter is passed on its way down a stack.
type handover struct {
	first *Value // the call that passes what it is computed from
	last  *Value // the call that passes this very value
}

// A contextKey is a call with its callee, or a context extended by one more parameter.
type contextKey struct {
	call   *Value
	callee *Func
	prefix Context
	handover
}

// Context returns the context of the stack.
func (f *Frame) Context() Context {
	if f == nil {
		return 0
	}
	if f.context != 0 {
		return f.context
	}
	f.Caller.Context()
	f.context = f.program.internContext(contextKey{call: f.Call, callee: f.Callee})
	for _, param := range f.Callee.Params {
		h := f.handoverOf(param)
		f.handovers = append(f.handovers, h)
		f.context = f.program.internContext(contextKey{prefix: f.context, handover: h})
	}
	// A literal also sees the variables of the function around it.
	if outer := f.Caller.Of(f.Callee.Parent); outer != nil {
		for _, h := range outer.handovers {
			f.context = f.program.internContext(contextKey{prefix: f.context, handover: h})
		}
	}
	return f.context
}

func (p *Program) internContext(key contextKey) Context {
	if p.contexts[key] == 0 {
		p.contexts[key] = Context(len(p.contexts) + 1)
	}
	return p.contexts[key]
}

func (f *Frame) handoverOf(param *Value) handover {
	here := handover{f.Call, f.Call}
	if f.Call.IsOpaque() {
		return here
	}
	arg := f.Call.ArgumentFor(param)
	if arg == nil {
		return here
	}
	source := arg.parameter(map[*Value]bool{})
	if source == nil {
		return here
	}
	outer := f.Caller.Of(source.Func())
	if outer == nil {
		return here
	}
	passed := outer.handovers[source.Int()]
	if arg.Plain() != source {
		passed.last = f.Call
	}
	return passed
}

// parameter returns a parameter that v is computed from, or nil. It prefers one that is no receiver.
func (v *Value) parameter(seen map[*Value]bool) (found *Value) {
	if v = v.Plain(); v.Op == ir.Param {
		return v
	}
	if seen[v] {
		return nil
	}
	seen[v] = true
	for _, arg := range v.Args {
		param := arg.parameter(seen)
		if param == nil {
			continue
		}
		if found = param; !param.IsReceiver() {
			break
		}
	}
	return found
}
