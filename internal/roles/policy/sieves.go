package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
)

// sieves hold the labels that say what the operands of a test may be. They are asked about every test, so each explores the program once.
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

// stepsToSubject bounds the slice from one tested value. Without it, the slice would cover all of an interpreter.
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
	return labelIf(r.showsAddress(s), address) |
		labelIf(r.outcomes.parsed[s.Value] && s.Path == nil, address) |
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

// hasHistory reports whether the slice for a destination continues past a step. It stops at file contents, responses and identities.
func (r *Enforcement) hasHistory(s *valueflow.Step) bool {
	if r.Row(s.Site(), nil, model.ReadFile, model.Open, model.Egress) != nil {
		return false
	}
	switch r.SourceOf(s) {
	case "", model.GuestMemory, model.Destination, model.Resolved:
		return true
	}
	return false
}

// isPartOf reports whether a step is data in the value that it feeds, and not some other entry of the same container.
func isPartOf(s *valueflow.Step) bool {
	if !isMadeOf(s) || isDocument(s.Value) {
		return false
	}
	return !s.Within || s.From.Value.Type.Kind == ir.Struct || s.From.Value.Op == ir.Alloc
}

// keepsWhole reports whether the value that a step feeds is all of it, in another form. A letter, a path or a length is not.
func (r *Enforcement) keepsWhole(s *valueflow.Step) bool {
	from := s.From.Value
	switch {
	case s.Value.IsReceiver() && s.Path.Len() > 1:
		return false // it lies deep in a long-lived object, and comes from no request
	case !isPartOf(s), from.IsBuiltin("len"):
		return false
	case s.From.IsOutput() && s.From.Write.Row.Effect != "" && s.From.Write.Derived:
		return false
	case from.Op == ir.Index || from.Op == ir.Element:
		return from.Args[0].Type.Kind != ir.String && !isBytes(from.Args[0].Type)
	case from.Op == ir.Field && from.Symbol.Owner == nil:
		return r.showsAddress(s.From) || !from.Type.Deref().IsBasic()
	case s.Via != valueflow.Computed:
		return true
	case s.From.Path.HasOwnField() && !s.From.IsOutput():
		return false // it is the key by which a library finds an object
	case isTextual(s.Value.Type), r.showsAddress(s.From), from.Op == ir.Convert:
		return true
	}
	return s.Value.Type.In(model.Request) && from.Type == s.Value.Type // req.Clone(ctx)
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
	if !t.IsCollection() || t.Kind == ir.Map {
		return false
	}
	return t.Elem.Kind == ir.Int && t.Source() == ""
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
