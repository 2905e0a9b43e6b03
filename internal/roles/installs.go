package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/words"
)

// An Install is a change to what is enforced, as one entry point reaches it.
type Install struct {
	At       valueflow.Ref
	Target   string       // what is changed, in the user's words
	Verb     string       // how: "adds to", "replaces"
	Cell     *policy.Cell // nil if the kernel enforces it, or the policy is a bare map
	Kernel   bool
	Widens   bool
	Replaces bool // it drops whatever was there
	Atomic   bool // it is a compare-and-swap
	Stacks   bool // it stacks a seccomp or Landlock filter

	Memory  valueflow.Ref   // the object or container that is written
	Keys    []valueflow.Ref // what selects the entry that is changed
	Data    []valueflow.Ref
	Grant   *Content      // of Keys and Data
	files   []string      // the paths that the grant is read from
	handle  valueflow.Ref // the kernel object
	isKeyed bool          // it gives one key a policy of its own
}

// installCandidates returns the instructions that may be installs in some call stack.
func (r *Roles) installCandidates() []*program.Value {
	candidates := r.kernelCandidates()
	consider := func(at *program.Value, place valueflow.Place, target *program.Value) {
		hasLoop := slices.ContainsFunc(r.EntriesOf(at.Func()), func(e *live.Entry) bool { return e.Loop != nil })
		isBuilding := place.IsLocal() && place.Root.Func() == at.Func() && (place.Root.Type.Deref().Kind == ir.Array || !hasLoop)
		if !isBuilding && r.mayBePolicy(place, target) {
			candidates = append(candidates, at)
		}
	}
	if len(r.Policy.Cells) > 0 {
		for _, w := range r.Writes {
			if target := writtenThrough(w); target != nil {
				consider(w.At, w.Place, target)
			}
		}
		for _, call := range r.Calls(model.Remove) {
			subject := call.Operand(call.Symbol.Row(model.Remove).Subject)
			consider(call, r.PlaceOf(subject), subject)
		}
	}
	if len(r.declared) > 0 {
		for v := range r.Values() {
			if r.declared.GivesCall("install", v) {
				candidates = append(candidates, v)
			}
		}
	}
	return slices.DeleteFunc(candidates, func(v *program.Value) bool { return r.declared.Withdraws("install", v.Func().Outermost().Symbol) })
}

// mayBePolicy reports whether a place, written through target, is policy for any caller.
func (r *Roles) mayBePolicy(place valueflow.Place, target *program.Value) bool {
	last := place.Path.LastField()
	switch t := target.Type; {
	case last != nil && r.Policy.Cell(last.Head) != nil, place.Root.Op == ir.Global && r.Policy.Cell(place.Root.Symbol) != nil:
		return true
	case !r.Policy.IsContainer(t) || last != nil && t.Kind != ir.Map:
		return false
	}
	if last != nil && target.Type.Symbol == nil {
		if name := last.Head.Base(); !policy.NamesPolarity(name) && !words.Destination.In(name) && !words.Rules.In(name) {
			return false // one of the program's many other maps
		}
	}
	return target.Binding().Op == ir.Alloc || r.EnforcedAs(valueflow.Ref{Value: target}).Step != nil
}

// writtenThrough returns the address or container that a write is made through, if it can change policy.
func writtenThrough(w *valueflow.Write) *program.Value {
	switch {
	case w.At.Op == ir.Store || w.At.Op == ir.Update:
		return w.At.Args[0]
	case w.Row != nil && slices.Contains([]model.Effect{model.Insert, model.Replace, model.Exchange, model.Decode}, w.Row.Effect):
		return w.At.Operand(w.Row.Subject)
	}
	return nil
}

func (r *Roles) installAt(e *Episode, at valueflow.Ref) *Install {
	var in *Install
	switch {
	case r.declared.GivesCall("install", at.Value):
		in = &Install{At: at, Target: at.Value.CalleeName(), Verb: "calls", Kernel: true, Widens: true}
		for _, arg := range at.Value.Arguments() {
			in.Data = append(in.Data, at.With(arg))
		}
	case slices.ContainsFunc(at.Frame.Calls(), func(call *program.Value) bool { return r.declared.GivesCall("install", call) }):
		return nil
	case at.Value.IsCall() && r.Row(at.Value, at.Frame, kernelEffects...) != nil:
		in = r.kernelInstall(e, at)
	default:
		in = r.memoryInstall(e.Entry, at)
	}
	if in == nil {
		return nil
	}
	in.Grant = r.ContentOf(slices.Concat(in.Keys, in.Data)...)
	in.files = r.filesRead(in.Grant)
	if !r.Strict && r.onlyResolves(in) {
		in.Widens = false
	}
	return in
}

// A change is a write to memory, taken apart.
type change struct {
	target  *program.Value // the address or container
	key     *program.Value
	value   *program.Value
	below   *valueflow.Path
	inserts bool
	removes bool
	atomic  bool
}

func (r *Roles) changeAt(at *program.Value) change {
	switch at.Op {
	case ir.Store:
		return change{target: at.Args[0], value: at.Args[1]}
	case ir.Update:
		return change{target: at.Args[0], key: at.Args[1], value: at.Args[2], inserts: true}
	}
	row := r.Row(at, nil, model.Insert, model.Remove, model.Replace, model.Exchange, model.Decode)
	if row == nil {
		return change{}
	}
	c := change{target: at.Operand(row.Subject), key: at.Operand(row.Key)}
	c.inserts, c.removes, c.atomic = row.Effect == model.Insert, row.Effect == model.Remove, row.Effect == model.Exchange
	if writes := r.WritesBy(at); len(writes) > 0 && !c.removes {
		c.value, c.below = writes[0].Value, writes[0].Below
	}
	return c
}

// memoryInstall returns the change to policy that an instruction makes when entry runs it, or nil.
func (r *Roles) memoryInstall(entry *live.Entry, at valueflow.Ref) *Install {
	c := r.changeAt(at.Value)
	if c.target == nil {
		return nil
	}
	place, ok := r.locate(entry, at.With(c.target))
	if !ok {
		return nil
	}
	in := &Install{At: at, Cell: place.cell, Target: c.target.String(), Memory: place.base, Keys: place.keys, Atomic: c.atomic}
	if place.cell != nil {
		in.Target = place.cell.String()
	}
	if c.key != nil {
		in.Keys = append(in.Keys, at.With(c.key))
	}
	if c.value != nil {
		in.Data = []valueflow.Ref{{Value: c.value, Frame: at.Frame, Path: c.below}}
	}
	r.classify(in, c, place.sense)
	return in
}
