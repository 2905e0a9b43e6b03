package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A subject is what the backward slice of a tested value shows about it.
type subject struct {
	isAddress     bool // by its type or its model, within its own stack
	isPath        bool
	isIntercepted bool
	isNamed       bool
	isInbound     bool // it says who is calling

	carriers  map[*program.Value]bool // the calls that pass it down
	addressIn map[*program.Func]bool  // the functions in which it is an address
	dialledIn map[*program.Func]bool  // the functions that also pass it, or its request, on to a dial
}

// hasSign reports whether anything shows the subject to be a destination or an intercepted call.
func (s *subject) hasSign() bool {
	if s.isIntercepted || s.isNamed {
		return true
	}
	return len(s.addressIn) > 0 || len(s.dialledIn) > 0
}

// subjectOf slices ref. Types and dials count in any caller, and names only within the call stack of ref.
func (r *Enforcement) subjectOf(ref valueflow.Ref) *subject {
	return r.subjects.Get(valueflow.SiteOf(ref), func() *subject {
		found := &subject{
			isIntercepted: r.hasCallType(ref.Value),
			carriers:      map[*program.Value]bool{},
			addressIn:     map[*program.Func]bool{},
			dialledIn:     map[*program.Func]bool{},
		}
		var forwarders []*program.Func
		passed := map[*valueflow.Step]bool{}
		note := func(s *valueflow.Step, label valueflow.Label) bool {
			for on := s; on != nil && !passed[on]; on = on.From {
				if passed[on] = true; isArgument(on) {
					found.carriers[on.Reader()] = true
				}
			}
			if label&address != 0 {
				found.addressIn[valueflow.Outermost(s.Ref).Func()] = true
				found.isAddress = found.isAddress || !s.Passes(isInCaller)
			}
			found.isPath = found.isPath || label&opened != 0
			found.isInbound = found.isInbound || label&inbound != 0
			found.isIntercepted = found.isIntercepted || label&inCall != 0
			if label&named != 0 && !found.isNamed {
				found.isNamed = !s.Passes(isInCaller) && !isInImplementation(s, ref.Frame)
			}
			if label&dialled != 0 {
				found.dialledIn[s.Value.Func()] = true
			} else if label&forwarded != 0 {
				forwarders = append(forwarders, s.Value.Func())
			}
			return true
		}
		r.sieves.destinations.Slice(ref, address|named|dialled|forwarded|inbound|opened, note)
		if r.intercepts() {
			r.sieves.intercepted.Slice(ref, inCall, note)
		}
		// Any part of a request that is forwarded goes out with it, so the part must show for itself that it is the destination.
		if len(found.addressIn) > 0 || found.isNamed {
			for _, fn := range forwarders {
				found.dialledIn[fn] = true
			}
		}
		r.followDials(found)
		return found
	})
}

// followDials adds the functions that are handed an address beside what is dialled for it, as in forward(target, host, port).
func (r *Enforcement) followDials(judged *subject) {
	for grows := len(judged.addressIn) > 0; grows; {
		grows = false
		for call := range judged.carriers {
			if !judged.dialledIn[call.Func()] || !r.Passes(call) {
				continue
			}
			for _, callee := range call.Callees() {
				if r.outcomes.passing[callee] && !judged.dialledIn[callee] {
					judged.dialledIn[callee], grows = true, true
				}
			}
		}
	}
}

// isArgument reports whether a step is what a call passes for a parameter.
func isArgument(s *valueflow.Step) bool {
	if s.From == nil || s.From.Value.Op != ir.Param || s.Write != nil {
		return false
	}
	return s.Reader() != nil && s.Reader().IsCall()
}

// isInCaller reports whether a step leaves the stack in which its slice has started.
func isInCaller(s *valueflow.Step) bool { return isArgument(s) && s.From.Frame == nil }

// isInImplementation reports whether a step lies below a call with several targets that is not on a stack.
// The names that one such target uses are not evidence.
func isInImplementation(s *valueflow.Step, stack *program.Frame) bool {
	return slices.ContainsFunc(s.Frame.Calls(), func(call *program.Value) bool { return len(call.Callees()) > 1 && !stack.Has(call) })
}

// intercepts reports whether the program answers the calls of another process, or reads its memory.
func (r *Enforcement) intercepts() bool {
	return len(r.tools.Replies) > 0 || len(r.Calls(model.PeekMemory)) > 0
}

// hasCallType reports whether v is selected from a library's record of an intercepted call.
func (r *Enforcement) hasCallType(v *program.Value) bool {
	return slices.ContainsFunc(r.PlaceOf(v).Path.Fields(), func(f *program.Symbol) bool { return f.Source() == model.Syscall })
}

// answersCall reports whether fn is given an intercepted call, or lets one go on.
func (r *Enforcement) answersCall(fn *program.Func) bool {
	if r.outcomes.continuing[fn] {
		return true
	}
	return slices.ContainsFunc(fn.Params, func(p *program.Value) bool { return p.Type.Source() == model.Syscall })
}
