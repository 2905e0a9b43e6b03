package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// sieves tell what the operands of a test may be. Each is asked about every test, so each explores the program once.
type sieves struct {
	destinations *valueflow.Labels // what keeps a destination whole
	tables       *valueflow.Labels // what comes from a stored collection of destinations
	intercepted  *valueflow.Labels // what comes from the registers or the memory of a process whose call is being answered
}

// The labels of the sieves.
const (
	address   valueflow.Label = 1 << iota // by its type or its model, or it is parsed for its host
	named                                 // it is called a destination
	dialled                               // it goes into a dial
	forwarded                             // it is a request, or holds a destination, that goes into one
	inbound                               // it says who is calling
	opened                                // it is the path of a file
	inTable
	inCall
)

func labelIf(holds bool, label valueflow.Label) valueflow.Label {
	if holds {
		return label
	}
	return 0
}

// stepsToSubject bounds the history of one tested value. In an interpreter, any text may come from anywhere.
const stepsToSubject = 1500

func (r *Enforcement) newSieves() sieves {
	upToField := func(s *valueflow.Step) bool { return s.Value.Op != ir.Field }
	anyPart := func(s *valueflow.Step) bool { return isPartOf(s) && !isHandle(s) }
	return sieves{
		destinations: r.NewLabels(valueflow.Query{Derive: true, Limit: stepsToSubject, Admit: r.keepsWhole, Visit: r.hasHistory}, r.destinationLabels),
		tables: r.NewLabels(valueflow.Query{Visit: upToField}, func(s *valueflow.Step) valueflow.Label {
			return labelIf(r.isTableOfAddresses(s), inTable)
		}),
		intercepted: r.NewLabels(valueflow.Query{Derive: true, Limit: stepsToSubject, Admit: anyPart, Visit: r.hasHistory}, func(s *valueflow.Step) valueflow.Label {
			return labelIf(r.showsCall(s), inCall)
		}),
	}
}

func (r *Enforcement) destinationLabels(s *valueflow.Step) valueflow.Label {
	return labelIf(r.showsAddress(s) || r.outcomes.parsed[s.Value] && s.Path == nil, address) |
		labelIf(r.namesAddress(s), named) |
		labelIf(r.outcomes.dialled[s.Value] && s.Path.LastField() == nil, dialled) |
		labelIf(r.outcomes.requests[s.Value], forwarded) |
		labelIf(r.outcomes.opened[s.Value] && s.Path == nil, opened) |
		labelIf(r.showsCaller(s), inbound)
}

// showsCaller reports whether a step says where a request comes from: by its model, or as a header such as Origin.
func (r *Enforcement) showsCaller(s *valueflow.Step) bool {
	if input := r.Row(s.Site(), s.Frame, model.Input); input != nil && s.Site().Operand(input.Key) != nil {
		return names.IsCallerHeader(s.Site().Operand(input.Key).Text())
	}
	return r.SourceOf(s) == model.Inbound
}

func (r *Enforcement) showsCall(s *valueflow.Step) bool {
	source := r.SourceOf(s)
	if s.Path == nil && s.Value.Type.Source() == model.Syscall {
		return true
	}
	return source == model.Syscall || source == model.SyscallArgs || r.tools.ReadsToolMemory(s)
}

// hasHistory reports whether what a step is made of can say where a request is going. That of a file, an answer or an identity cannot.
func (r *Enforcement) hasHistory(s *valueflow.Step) bool {
	if r.Row(s.Site(), nil, model.ReadFile, model.Open, model.Egress) != nil {
		return false
	}
	source := r.SourceOf(s)
	return source == "" || source == model.GuestMemory || source == model.Destination || source == model.Resolved
}

// isPartOf reports whether a step is data in the value that it feeds, and not some other entry of the same container.
func isPartOf(s *valueflow.Step) bool {
	return isMadeOf(s) && !isDocument(s.Value) && (!s.Within || s.From.Value.Type.Kind == ir.Struct || s.From.Value.Op == ir.Alloc)
}

// keepsWhole reports whether the value that a step feeds is all of it, in another form. A letter, a path or a length is not.
func (r *Enforcement) keepsWhole(s *valueflow.Step) bool {
	from := s.From.Value
	switch {
	case s.Value.IsReceiver() && s.Path.Len() > 1:
		return false // it lies deep in a long-lived object, and comes from no request
	case !isPartOf(s), s.From.IsOutput() && s.From.Write.Row.Effect != "" && s.From.Write.Derived, from.IsBuiltin("len"):
		return false
	case from.Op == ir.Index || from.Op == ir.Element:
		return from.Args[0].Type.Kind != ir.String && !isBytes(from.Args[0].Type)
	case from.Op == ir.Field && from.Symbol.Owner == nil:
		return r.showsAddress(s.From) || !from.Type.Deref().IsBasic()
	case s.Via == valueflow.Computed && s.From.Path.HasOwnField() && !s.From.IsOutput():
		return false // a library finds an object by it
	case s.Via == valueflow.Computed:
		return isTextual(s.Value.Type) || r.showsAddress(s.From) || from.Op == ir.Convert || s.Value.Type.In(model.Request) && from.Type == s.Value.Type
	}
	return true
}

// isTextual reports whether t is a text, a number or an address, or a list of those such as variadic arguments.
func isTextual(t *program.Type) bool {
	if t.Kind == ir.Slice && !isBytes(t) && t.Source() == "" {
		return t.Elem.Kind == ir.Interface || isTextOrAddress(t.Elem)
	}
	return isTextOrAddress(t) || t.Kind == ir.Int || t.Kind == ir.Tuple
}

// isBytes reports whether t is a plain list of numbers, and no address.
func isBytes(t *program.Type) bool {
	t = t.Deref()
	return t.IsCollection() && t.Kind != ir.Map && t.Elem.Kind == ir.Int && t.Source() == ""
}

func (r *Enforcement) showsAddress(s *valueflow.Step) bool {
	if s.Value.Op == ir.Const {
		return false
	}
	if source := r.SourceOf(s); source == model.Destination || source == model.Resolved {
		return true
	}
	if s.Value.Op == ir.Param && r.outcomes.hooks[s.Value.Func()] {
		return s.Value.Type.Kind == ir.String
	}
	return s.Value.Type.Source() == model.Destination
}

// namesAddress reports whether the source calls a step a destination. The name of a whole says nothing of one of its fields.
func (r *Enforcement) namesAddress(s *valueflow.Step) bool {
	if s.Value.Op == ir.Const || s.Path.LastField() != nil {
		return false
	}
	if input := r.Row(s.Site(), s.Frame, model.Input); input != nil && names.IsDestination(s.Site().Operand(input.Key).Text()) {
		return true
	}
	if v := s.Value; v.Op == ir.Index && v.Args[1].Op == ir.Const && names.IsDestination(v.Args[1].Text()) {
		return true
	}
	return slices.ContainsFunc(names.Of(s), names.IsDestination)
}

// A subject is what the history of a tested value shows of it.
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

func (s *subject) hasSign() bool {
	return len(s.addressIn) > 0 || s.isIntercepted || s.isNamed || len(s.dialledIn) > 0
}

// subjectOf returns what the history of ref shows. Structure counts in all the callers of its stack, and names only within it.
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
			found.isNamed = found.isNamed || label&named != 0 && !s.Passes(isInCaller) && !isInImplementation(s, ref.Frame)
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
	return s.From != nil && s.From.Value.Op == ir.Param && s.Write == nil && s.Reader() != nil && s.Reader().IsCall()
}

// isInCaller reports whether a step leaves the stack in which its slice has started.
func isInCaller(s *valueflow.Step) bool { return isArgument(s) && s.From.Frame == nil }

// isInImplementation reports whether a step lies below a dynamic call that is not on a stack. What one of its many targets calls a value says little.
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
	return r.outcomes.continuing[fn] || slices.ContainsFunc(fn.Params, func(p *program.Value) bool { return p.Type.Source() == model.Syscall })
}
