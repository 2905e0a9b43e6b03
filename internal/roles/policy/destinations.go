package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/words"
)

// nameAscents is how many callers up a name still says what a parameter is.
const nameAscents = 1

// nameDistance is the most steps that may lie between a value and what shows it to be a destination.
const nameDistance = 24

// locating holds the words that make a name a destination wherever they stand, as in "hostOnly".
var locating = words.Of("host domain url ip dst dest")

// isJudged reports whether a value is a destination or part of an intercepted call.
// If proof is asked for, names do not count; if local is set, the callers of its function do not.
func (r *Enforcement) isJudged(ref valueflow.Ref, proof, local bool) bool {
	return r.judged.Get(operand{valueflow.SiteOf(ref), ref.Value.Func(), proof, local}, func() bool { return r.showsDestination(ref, proof, local) })
}

func (r *Enforcement) showsDestination(ref valueflow.Ref, proof, local bool) bool {
	signs := &destinationSigns{Enforcement: r}
	if r.Find(valueflow.Query{Derive: true, Ascend: !local, Radius: radius, Visit: r.carriesDestination}, ref, signs.note) != nil {
		return true
	}
	// A destination is parsed, tidied and passed along; it does not come out of a long computation.
	isNamed := signs.named != nil && len(signs.named.Chain()) <= nameDistance
	return !signs.inbound && (isNamed && !proof || r.isDialled(ref, signs.reached))
}

// carriesDestination keeps the search away from answers, files and identities, none of which says where a request is going.
func (r *Enforcement) carriesDestination(s *valueflow.Step) bool {
	if s.Within && s.From.Value.Type.Kind != ir.Struct && s.From.Value.Op != ir.Alloc {
		return false
	}
	if s.IsFailure() || r.Passes(s.Site()) || r.Row(s.Site(), nil, model.ReadFile, model.Open) != nil {
		return false
	}
	source := r.SourceOf(s)
	return source == "" || source == model.GuestMemory || source == model.Destination
}

// destinationSigns collects what the history of a value says of it.
type destinationSigns struct {
	*Enforcement
	reached []*program.Value
	named   *valueflow.Step // the nearest step whose name or type is that of a destination
	inbound bool            // it says who is calling
}

// note takes in a step, and reports whether that settles the matter: the value is part of an intercepted call.
func (d *destinationSigns) note(s *valueflow.Step) bool {
	if s.Value.Op == ir.Const {
		return false
	}
	d.reached = append(d.reached, s.Value)
	source := d.SourceOf(s)
	if s.From != nil && s.From.Passes((*valueflow.Step).IsDecoding) {
		// What a message was called says nothing of the field that was taken from it.
		return source == model.Syscall || d.tools.ReadsToolMemory(s)
	}
	if s.Ascents <= nameAscents {
		d.noteNames(s)
	}
	d.inbound = d.inbound || source == model.Inbound
	if d.named == nil && s.Ascents <= nameAscents+1 && (source == model.Destination || hasJudgedType(s)) {
		d.named = s
	}
	return source == model.Syscall || source == model.SyscallArgs || d.tools.ReadsToolMemory(s)
}

func (d *destinationSigns) noteNames(s *valueflow.Step) {
	names := names.Of(s)
	if input := d.Row(s.Site(), s.Frame, model.Input); input != nil {
		names = append(names, s.Site().Operand(input.Key).Text())
	}
	for _, name := range names {
		switch inbound := words.Inbound.In(name); {
		case s.Path.LastField() != nil && !inbound:
			return // the name is that of the whole, and only a field is wanted
		case inbound && words.Destination.In(name):
			d.inbound = d.inbound || d.named == nil || s.Value.Func() == d.named.Value.Func()
		case d.named == nil && namesJudged(name, s.Value.Type):
			d.named = s
		}
	}
}

// namesJudged reports whether a name, for a value of type t, is that of a destination or of a system call.
func namesJudged(name string, t *program.Type) bool {
	return words.Destination.Ends(name) || locating.Starts(name) && !words.PID.In(name) || words.Syscall.In(name) && t.Deref().IsBasic()
}

func hasJudgedType(s *valueflow.Step) bool {
	t := s.Value.Type.Deref()
	if t.Symbol == nil {
		return false
	}
	return t.Source() == model.Destination || s.Path == nil && (t.Source() == model.Syscall || words.Syscall.Ends(t.Symbol.Name))
}

// isDialled reports whether the outermost function of ref connects to one of the values.
func (r *Enforcement) isDialled(ref valueflow.Ref, values []*program.Value) bool {
	fn := valueflow.Outermost(ref).Func()
	dialled := r.dialled.Get(fn, func() map[*program.Value]bool { return r.findDialled(fn) })
	return slices.ContainsFunc(values, func(v *program.Value) bool { return dialled[v] })
}

// findDialled returns the strings and addresses that go into the connections which fn makes.
func (r *Enforcement) findDialled(fn *program.Func) map[*program.Value]bool {
	var args []valueflow.Ref
	for _, call := range fn.Values {
		if call.IsCall() && r.Passes(call) {
			for _, arg := range call.Arguments() {
				args = append(args, valueflow.Ref{Value: arg})
			}
		}
	}
	dialled := map[*program.Value]bool{}
	r.Slice(valueflow.Query{Derive: true, Radius: 2 * radius, Visit: func(s *valueflow.Step) bool {
		t := s.Value.Type
		if t.Kind == ir.String && s.Value.Op != ir.Const || t.Source() == model.Destination {
			dialled[s.Value] = true
		}
		isWholeObject := s.Path == nil && !t.IsLibrary() && t.Deref().Kind == ir.Struct
		return (s.Frame == nil || s.Frame.Depth < passDepth) && !t.IsError() && !isWholeObject
	}}, args...)
	return dialled
}
