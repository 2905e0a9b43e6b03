package valueflow

import (
	"cmp"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Ref is a part of a value, in a call stack.
type Ref struct {
	Value *program.Value
	Frame *program.Frame
	Path  *Path
}

// With returns a Ref to another value of the same function.
func (r Ref) With(v *program.Value) Ref { return Ref{Value: v, Frame: r.Frame} }

// WithEach is With for several values.
func (r Ref) WithEach(values []*program.Value) (refs []Ref) {
	for _, v := range values {
		refs = append(refs, r.With(v))
	}
	return refs
}

// Arg returns a Ref to an operand of the value.
func (r Ref) Arg(i int) Ref { return r.With(r.Value.Args[i]) }

// A Via says how a step feeds the one that it was reached from.
type Via uint8

const (
	Same     Via = iota // it is that value, or holds it
	Computed            // that value is computed from it
	Selects             // it is the key of a lookup
	Decides             // it is a condition that chooses the value
	Stored              // another part of the program stores it where that value is loaded
)

// A Step is a Ref that a slice has reached.
type Step struct {
	Ref
	From  *Step  // nil at the start
	Write *Write // the write that stores this value; for a library's write, Value is the call

	// With Decides: taking Edge leads to Chosen, which is nil if further branches lie between.
	Edge   program.Edge
	Chosen *program.Value

	Via     Via
	Within  bool // it is stored within the value of interest, not as that value
	Distant bool // some step on the way here was Stored
	Changed bool // some step on the way here was not the very same value

	// Base says that only the identity of the value matters: it is the pointer through which the value of interest was read.
	Base bool
	// Mark is state of the caller's own. A step inherits what Visit left on the one before it,
	// and a value is visited once for each mark, so that one way to it cannot hide another.
	Mark uint8

	loaded  bool // the value is an address, and what lies there is of interest
	final   bool // the value is where an object comes into sight
	effects bool // only what the function writes through the value is of interest
	start   *Step
	in      *summary           // of the call that the slice has entered; nil in the stack that it started in
	cell    *pointsto.Location // the step stands for what is stored there, and is not visited
	cells   *pointsto.Interned // or in any of these, of which cell is the first
	read    *program.Value     // the instruction of this function that reads the value
}

// IsOutput reports whether the step is a library call that fills one of its arguments.
func (s *Step) IsOutput() bool { return s.Write != nil && s.Write.Row != nil && s.Value == s.Write.At }

// IsDecoding reports whether the step is a library call that parses data into one of its arguments.
func (s *Step) IsDecoding() bool { return s.IsOutput() && s.Write.Row.Effect == model.Decode }

// next prepares the step from s to ref.
func (s *Step) next(via Via, ref Ref) Step {
	from := s
	if s.cell != nil {
		from = s.From
	}
	return Step{
		Ref: ref, From: from, Via: via,
		Distant: s.Distant || via == Stored,
		Changed: s.Changed || via != Same && via != Stored,
		Base:    s.Base && (via == Same || via == Stored),
		Mark:    s.Mark,
		start:   s.Start(), in: s.in.of(ref.Frame), read: s.read,
	}
}

// Chain returns the steps from s back to the start of its slice, which is the order in which data flows.
func (s *Step) Chain() []*Step {
	var chain []*Step
	for ; s != nil; s = s.From {
		chain = append(chain, s)
	}
	return chain
}

// Passes reports whether s, or a step on the way to it, satisfies match.
func (s *Step) Passes(match func(*Step) bool) bool {
	for s != nil && !match(s) {
		s = s.From
	}
	return s != nil
}

// Start returns the step at which the slice that reached s began.
func (s *Step) Start() *Step {
	return cmp.Or(s.start, s)
}

// Reader returns the instruction that takes the value on towards the start of the slice, if it is known.
func (s *Step) Reader() *program.Value { return s.read }

// Site returns the instruction that makes an origin: for a result, its call.
func (s *Step) Site() *program.Value {
	site, _ := s.Value.Source()
	return site
}

// IsFieldStore reports whether the step is a value that is stored in, or below, a field.
func (s *Step) IsFieldStore() bool { return s.Write != nil && s.Write.Path.LastField() != nil }

// IsFailure reports whether the step is an error, which says nothing of the data beside it.
// A call that fills an argument stands for that data, whatever it returns.
func (s *Step) IsFailure() bool { return s.Value.Type.IsError() && !s.IsOutput() }

// IsKey reports whether the step is a text or number for which a method of a library's object gives back one of the program's.
func (s *Step) IsKey() bool {
	if s.Via != Computed || !s.Value.Type.IsBasic() || s.From.IsOutput() {
		return false
	}
	return s.From.Site().Mode&ir.Receiver != 0 && s.From.Path.HasOwnField()
}

// IsGuessed reports whether the way to a step may be one that no value takes: it enters or leaves a function by a call
// that [program.Value.IsGuessed], or picks one type out of an interface through which many pass.
func (g *Graph) IsGuessed(s *Step) bool {
	known := s.Start().Frame
	return s.Passes(func(on *Step) bool {
		switch {
		case on.Frame != nil && on.Frame.Call.IsGuessed() && !known.Has(on.Frame.Call):
			return true
		case on.Value.Op == ir.Assert:
			return g.holdsManyTypes(on.Value.Args[0])
		}
		isArgument := on.From != nil && on.From.Value.Op == ir.Param && on.From.Frame == nil
		return isArgument && on.read != nil && on.read.IsGuessed()
	})
}

func (g *Graph) holdsManyTypes(v *program.Value) bool {
	types := map[*program.Type]bool{}
	for _, box := range g.Pointers.Boxes(v) {
		types[box.Type] = true
	}
	return len(types) > program.FewTypes
}
