package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// An Install is a change to what is enforced, as one entry point reaches it.
type Install struct {
	At       flow.Ref
	Target   string // what is changed, in the user's words
	Verb     string // how: "adds to", "replaces"
	Cell     *Cell  // nil if the kernel enforces it, or the policy is a bare map
	Kernel   bool
	Widens   bool
	Replaces bool // it drops whatever was there
	Atomic   bool // it is a compare-and-swap
	Stacks   bool // it stacks a seccomp or Landlock filter

	Memory  flow.Ref   // the object or container that is written
	Keys    []flow.Ref // what selects the entry that is changed
	Data    []flow.Ref
	Grant   *Content // of Keys and Data
	files   []string // the paths that the grant is read from
	handle  flow.Ref // the kernel object
	isKeyed bool     // it gives one key a policy of its own
}

// installCandidates returns the instructions that may be installs in some call stack.
func (r *Roles) installCandidates() []*program.Value {
	candidates := r.kernelCandidates()
	consider := func(at *program.Value, place flow.Place, target *program.Value) {
		hasLoop := slices.ContainsFunc(r.entriesOf[at.Func()], func(e *Entry) bool { return e.Loop != nil })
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
			if r.declared.givesCall("install", v) {
				candidates = append(candidates, v)
			}
		}
	}
	return slices.DeleteFunc(candidates, func(v *program.Value) bool { return r.declared.withdraws("install", v.Func().Outermost().Symbol) })
}

// mayBePolicy reports whether a place, written through target, is policy for any caller.
func (r *Roles) mayBePolicy(place flow.Place, target *program.Value) bool {
	last := place.Path.LastField()
	switch t := target.Type; {
	case last != nil && r.Policy.Cell(last.Head) != nil, place.Root.Op == ir.Global && r.Policy.Cell(place.Root.Symbol) != nil:
		return true
	case !r.Policy.IsContainer(t) || last != nil && t.Kind != ir.Map:
		return false
	}
	if last != nil && target.Type.Symbol == nil && SenseOfName(last.Head.Base()) == Unknown && !words.Destination.In(last.Head.Base()) && !words.Rules.In(last.Head.Base()) {
		return false // one of the program's many other maps
	}
	return target.Binding().Op == ir.Alloc || r.enforcedAs(flow.Ref{Value: target}).Step != nil
}

// writtenThrough returns the address or container that a write is made through, if it can change policy.
func writtenThrough(w *flow.Write) *program.Value {
	switch {
	case w.At.Op == ir.Store || w.At.Op == ir.Update:
		return w.At.Args[0]
	case w.Row != nil && slices.Contains([]model.Effect{model.Insert, model.Replace, model.Exchange, model.Decode}, w.Row.Effect):
		return w.At.Operand(w.Row.Subject)
	}
	return nil
}

func (r *Roles) installAt(e *Episode, at flow.Ref) *Install {
	var in *Install
	switch {
	case r.declared.givesCall("install", at.Value):
		in = &Install{At: at, Target: at.Value.CalleeName(), Verb: "calls", Kernel: true, Widens: true}
		for _, arg := range at.Value.Arguments() {
			in.Data = append(in.Data, at.With(arg))
		}
	case slices.ContainsFunc(at.Frame.Calls(), func(call *program.Value) bool { return r.declared.givesCall("install", call) }):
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

// onlyResolves reports whether an install admits the addresses of a name that a decision has just allowed.
func (r *Roles) onlyResolves(in *Install) bool {
	resolved := in.Grant.Resolved || slices.ContainsFunc(in.Grant.Inputs, func(s *flow.Step) bool { return resolving.In(s.Value.Func().Name(), s.Value.Name()) })
	for _, ref := range Stack(in.At) {
		resolved = resolved || slices.ContainsFunc(ref.Value.Args, func(arg *program.Value) bool { return r.looksUpNames(arg) }) || resolving.In(ref.Value.Func().Name())
	}
	return resolved && (!naming.In(in.Target) || addressing.In(in.Target)) && !slices.ContainsFunc(Stack(in.At), func(ref flow.Ref) bool { return words.Escalating.Starts(ref.Value.Func().Name()) && ref.Frame == nil })
}

// looksUpNames reports whether a value is the result of a function that resolves names.
func (r *Roles) looksUpNames(v *program.Value) bool {
	if r.resolvers == nil {
		r.resolvers = program.Reaching(program.FuncsOf(slices.DeleteFunc(r.Calls(""), func(call *program.Value) bool { return call.Symbol.Source() != model.Resolved })))
	}
	call, _ := v.Source()
	return v.Type.Kind == ir.Slice && slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return r.resolvers[fn] })
}

var addressing = words.Of("ip addr")

var naming = words.Of("domain name hostname")

var resolving = words.Of("resolved dns")

// A change is a write to memory, taken apart.
type change struct {
	target  *program.Value // the address or container
	key     *program.Value
	value   *program.Value
	below   *flow.Path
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
func (r *Roles) memoryInstall(entry *Entry, at flow.Ref) *Install {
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
		in.Data = []flow.Ref{{Value: c.value, Frame: at.Frame, Path: c.below}}
	}
	r.classify(in, c, place.sense)
	return in
}

// A location is where in the policy a change lands.
type location struct {
	cell  *Cell
	sense Sense
	keys  []flow.Ref
	base  flow.Ref
}

// locate reports whether an address or container is part of the policy in force, rather than of a draft or of something else.
func (r *Roles) locate(entry *Entry, target flow.Ref) (loc location, ok bool) {
	var tail []*program.Symbol // innermost first
	base := target.Value
	for ; (base.Op == ir.Field || base.Op == ir.Index) && base.Mode&ir.Address != 0 || base.Op == ir.Box; base = base.Args[0] {
		if base.Op == ir.Field {
			tail = append(tail, base.Symbol)
		} else if base.Op == ir.Index {
			loc.keys = append(loc.keys, target.With(base.Args[1]))
		}
	}
	origins := r.OriginsBy(flow.Query{}, target.With(base))
	if variable := base.Binding(); variable.Op == ir.Alloc && len(tail) == 0 && target.Value == base && base.Type.Kind == ir.Pointer {
		origins = []*flow.Step{{Ref: flow.Ref{Value: variable, Frame: target.Frame.Of(variable.Func())}}}
	}
	for _, origin := range origins {
		if origin.Value.Op == ir.Const || r.isFresh(entry, origin) {
			continue
		}
		fields, keys := slices.Clone(tail), slices.Clone(loc.keys)
		for _, s := range slices.Backward(origin.Chain()) {
			if s.Write != nil && !r.IsLive(s.Write.At) {
				break
			}
			if test, isTest := r.TestAt(s.Ref); isTest && test.Table != nil {
				keys = append(keys, s.With(test.Key))
			}
			if s.Value.Op == ir.Field && s.Value.Symbol.Owner != nil || s.Value.Op == ir.Global {
				fields = append(fields, s.Value.Symbol)
			}
		}
		if found, isPolicy := r.policyAt(fields, target.With(base), len(tail) > 0); isPolicy {
			found.keys, found.base = keys, target.With(base)
			return found, true
		}
	}
	return location{}, false
}

// policyAt decides by the fields on the way to a place, innermost first, whether it is policy.
func (r *Roles) policyAt(fields []*program.Symbol, base flow.Ref, inField bool) (loc location, ok bool) {
	if len(fields) == 0 || r.Policy.Cell(fields[0]) == nil {
		if inField || len(fields) > 0 && r.declared.withdraws("policy", fields[0]) {
			return loc, false
		}
		if variable := base.Value.Binding(); variable.Op == ir.Alloc && variable.Type.Kind == ir.Pointer && variable.Type.Elem.Kind != ir.Struct {
			i := slices.IndexFunc(r.Policy.Reads, func(read Read) bool {
				return read.Value.Op == ir.FreeVar && read.Value.Binding() == variable && r.deciding[read.Value.Func()] || read.Value == variable && read.From != nil && r.IsLive(read.From.Value)
			})
			if i >= 0 && r.Policy.Reads[i].Check != nil {
				loc.sense = r.Policy.Reads[i].Check.Sense
			}
			return loc, i >= 0
		}
		// The same map may be known by another name, or by none.
		if base.Value.Type.Kind == ir.Slice && len(fields) > 0 || r.enforcedAs(flow.Ref{Value: base.Value}).Step == nil {
			return loc, false
		}
		read := r.enforcedAs(base)
		if read.Step == nil || read.Check == nil {
			return loc, false
		}
		loc.sense = read.Check.Sense
		for _, s := range read.Chain() {
			if cell := r.Policy.Cell(s.Value.Symbol); cell != nil && cell.Cache {
				return loc, false
			}
		}
		return loc, true
	}
	loc.cell = r.Policy.Cell(fields[0])
	if len(fields) > 1 && r.Policy.Cell(fields[1]) == nil && r.isOtherInstance(fields[0].Owner, fields[1]) {
		return loc, false
	}
	for _, field := range fields {
		cell := r.Policy.Cell(field)
		if cell != nil && cell.Cache {
			return loc, false
		}
		if cell != nil && loc.sense == Unknown && (cell == loc.cell || !cell.mixed) {
			loc.sense = cell.Sense
		}
	}
	if owner := fields[0].Owner; owner != nil && owner.Generic && len(fields) > 1 && r.Policy.Cell(fields[1]) != nil {
		loc.cell = r.Policy.Cell(fields[1])
	}
	return loc, true
}

func (r *Roles) enforcedAs(memory flow.Ref) Read {
	return remember(r.Policy.aliases, memory, func() Read {
		_, read := r.Enforced(r.NearOrigins(memory))
		return read
	})
}

// isOtherInstance reports whether holder has an object of a policy type that decisions do not read:
// they get theirs from another field, and the two cannot be, or are not, the same.
func (r *Roles) isOtherInstance(t *program.Type, holder *program.Symbol) bool {
	if t == nil || holder.Type == nil || holder.Type.Deref() != t {
		return false
	}
	if !slices.ContainsFunc(r.Policy.Cells, func(c *Cell) bool { return c.Symbol != nil && c.Symbol.Type != nil && c.Symbol.Type.Deref() == t }) {
		return false
	}
	if holder.Type == t {
		return true
	}
	var held []flow.Ref
	for _, w := range r.WritesOf(holder) {
		if w.Value != nil && w.Path.LastField().Rest == nil {
			held = append(held, flow.Ref{Value: w.Value})
		}
	}
	origins := r.Origins(held...)
	ours, _ := r.Enforced(origins)
	return ours == nil && len(origins) > 0 && !slices.ContainsFunc(origins, func(o *flow.Step) bool { return o.Value.Op != ir.Alloc })
}
