package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
)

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

var changingEffects = []model.Effect{model.Insert, model.Remove, model.Replace, model.Exchange, model.Decode}

// changeAt takes a write apart. For any other instruction, the change has no target.
func (r *Finder) changeAt(at *program.Value) change {
	switch at.Op {
	case ir.Store:
		return change{target: at.Args[0], value: at.Args[1]}
	case ir.Update:
		return change{target: at.Args[0], key: at.Args[1], value: at.Args[2], inserts: true}
	}
	row := r.Row(at, nil, changingEffects...)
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

// policyWrites returns the instructions that may change policy, whoever runs them.
func (r *Finder) policyWrites() (writes []*program.Value) {
	r.holders = map[*pointsto.Location]*pointsto.Location{}
	for _, l := range r.policy.Locations() {
		r.holders[l] = l
	}
	// Storing a whole struct also changes the policy in its fields.
	for _, l := range r.policy.Locations() {
		for outer := l.Parent; outer != nil && r.holders[outer] == nil; outer = outer.Parent {
			r.holders[outer] = l
		}
	}
	for v := range r.Values() {
		target := r.changeAt(v).target
		if target == nil || r.fillsVariable(v, target) {
			continue
		}
		if len(r.policyAt(valueflow.Ref{Value: target})) > 0 {
			writes = append(writes, v)
		}
	}
	return writes
}

// changesOnlyDoubtful reports whether an instruction writes policy, and none that a certain decision reads.
func (r *Finder) changesOnlyDoubtful(v *program.Value) bool {
	target := r.changeAt(v).target
	if target == nil {
		return false
	}
	written := r.policyAt(valueflow.Ref{Value: target})
	return len(written) > 0 && !slices.ContainsFunc(written, func(l *pointsto.Location) bool {
		m, _ := r.policy.At(l)
		return m.Level() == evidence.Certain
	})
}

// fillsVariable reports whether a write is to a new object of its own function, which has no event loop that outlasts the object's making.
func (r *Finder) fillsVariable(write, target *program.Value) bool {
	place := r.PlaceOf(target)
	if !place.IsLocal() || place.Root.Func() != write.Func() {
		return false
	}
	return !slices.ContainsFunc(r.live.EntriesOf(write.Func()), func(e *live.Entry) bool {
		return e.Covers(write) && !e.Covers(place.Root)
	})
}

// policyAt returns the policy that a write through an address or a container may change.
func (r *Finder) policyAt(target valueflow.Ref) (found pointsto.Set) {
	for _, l := range r.Pointers.PointsTo(target.Value, target.Frame) {
		if held := r.holders[l]; held != nil {
			found = append(found, held)
		} else if held := r.ruleAround(l); held != nil {
			found = append(found, held)
		}
	}
	return pointsto.Union(found)
}

// ruleAround returns the entry of a table of rules that l is a field of, unless its fields are told apart as policy or not.
func (r *Finder) ruleAround(l *pointsto.Location) *pointsto.Location {
	if l.Parent == nil || l.Parent.Step != program.Elem || r.hasPolicyFields(l.Parent.Type) {
		return nil
	}
	return r.holders[l.Parent]
}

func (r *Finder) hasPolicyFields(t *program.Type) bool {
	return t != nil && slices.ContainsFunc(t.Deref().Fields, func(f *program.Symbol) bool { return r.policy.Cell(f) != nil })
}

// memoryInstall returns the change to policy that an instruction makes in this run, or nil.
func (r *run) memoryInstall(at valueflow.Ref) *Install {
	c := r.changeAt(at.Value)
	if c.target == nil {
		return nil
	}
	written := r.policyAt(at.With(c.target))
	if len(written) == 0 {
		return nil
	}
	in := &Install{At: at, Target: c.target.String(), Atomic: c.atomic}
	way, visible := r.wayTo(in, c.target, written)
	if !visible {
		return nil
	}
	polarity, isRules := r.describe(in, way)
	if !isRules || r.isFarFetched(in) {
		return nil
	}
	if c.key != nil {
		in.Keys = append(in.Keys, at.With(c.key))
	}
	if c.value != nil {
		in.Data = []valueflow.Ref{{Value: c.value, Frame: at.Frame, Path: c.below}}
	}
	if r.classify(in, c, polarity); !in.Widens || r.loadsOnFirstUse(in, c) {
		in.Widens, in.Grant = false, new(Content) // it grants nothing
		return in
	}
	in.Grant = r.ContentOf(slices.Concat(in.Keys, in.Data)...)
	in.Widens = !r.remembersVerdict(in)
	if in.Grant.isFromBackend {
		in.Level = evidence.Doubtful // it may only put back what has been stored there
	}
	return in
}

// wayTo returns the fields and variables on the way to what target writes, innermost first, and sets the
// memory and keys of in. It reports false if all the policy that may be written is in objects that this run makes.
func (r *run) wayTo(in *Install, target *program.Value, written pointsto.Set) (way []*program.Symbol, visible bool) {
	base := target
	for ; base.Mode&ir.Address != 0 || base.Op == ir.Box; base = base.Args[0] {
		switch base.Op {
		case ir.Field:
			way = append(way, base.Symbol)
		case ir.Index:
			in.Keys = append(in.Keys, in.At.With(base.Args[1]))
		}
	}
	in.Memory = in.At.With(base)
	origin := r.standingOrigin(in, written)
	if in.origin = origin; origin == nil {
		return nil, false
	}
	for _, s := range slices.Backward(origin.Chain()) {
		if s.Write != nil && !r.live.IsLive(s.Write.At) {
			break
		}
		if test, isTest := r.enforcement.TestAt(s.Ref); isTest && test.Table != nil {
			in.Keys = append(in.Keys, s.With(test.Key))
		}
		if s.Value.IsOwnField() || s.Value.Op == ir.Global {
			way = append(way, s.Value.Symbol)
		}
	}
	return way, true
}

// standingOrigin returns an origin of the memory of in that is older than this run and holds some of written, and sets that as in.Written.
func (r *run) standingOrigin(in *Install, written pointsto.Set) *valueflow.Step {
	var origins []*valueflow.Step
	if variable := in.Memory.Value.Binding(); variable.Op == ir.Alloc || variable.Op == ir.Global {
		origins = []*valueflow.Step{{Ref: valueflow.Ref{Value: variable, Frame: in.At.Frame.Of(variable.Func())}}}
	} else {
		origins = r.OriginsBy(valueflow.Query{}, in.Memory)
	}
	for _, origin := range origins {
		if origin.Value.Op == ir.Const || r.isNew(origin) && !r.isPublished(origin) {
			continue
		}
		objects := r.PointsTo(origin.Ref)
		if origin.Path == nil {
			// The origin may be a variable that holds the reference.
			for _, l := range objects {
				objects = pointsto.Union(objects, r.Pointers.Pointees(l))
			}
		}
		in.Written = slices.DeleteFunc(slices.Clone(written), func(l *pointsto.Location) bool {
			return len(objects) > 0 && !slices.ContainsFunc(objects, func(o *pointsto.Location) bool { return o.Object == l.Object })
		})
		if len(in.Written) > 0 {
			return origin
		}
	}
	return nil
}

// isPublished reports whether a new table has been put in force on its way to a write, and so is filled in place:
//
//	s.allowed = map[string]bool{}
//	s.allowed[host] = true
func (r *run) isPublished(table *valueflow.Step) bool {
	return table.Value.Type.IsCollection() && table.Passes(func(s *valueflow.Step) bool {
		if !s.IsFieldStore() || s.Write.At.Op != ir.Store || s.Write.At.Args[0].Op != ir.Field {
			return false
		}
		field := s.Write.At.Args[0]
		return r.policy.Cell(field.Symbol) != nil && !r.isAllNew(s.With(field.Args[0]))
	})
}

// describe names the policy that in changes, and returns what an entry in it means. It reports false for a cache of verdicts.
func (r *run) describe(in *Install, way []*program.Symbol) (polarity policy.Polarity, isRules bool) {
	var memory policy.Memory
	for _, l := range in.Written {
		m, _ := r.policy.At(l)
		if level := m.Level(); level > in.Level || memory.Read.Step == nil {
			memory, in.Level = m, level
		}
	}
	var cells []*policy.Cell
	for _, symbol := range way {
		if r.declared.Withdraws("policy", symbol) {
			return policy.Unknown, false
		}
		if cell := r.policy.Cell(symbol); cell != nil {
			cells = append(cells, cell)
		}
	}
	startsAtCell := len(cells) > 0 && cells[0].Symbol == way[0]
	if memory.Cell != nil && !startsAtCell {
		cells = slices.Insert(cells, 0, memory.Cell)
	}
	for i, cell := range cells {
		if cell.Cache {
			return policy.Unknown, false
		}
		if polarity == policy.Unknown && (i == 0 || !cell.Mixed) {
			polarity = cell.Polarity
		}
	}
	if len(cells) == 0 {
		if check := memory.Read.Check; check != nil {
			polarity = check.Polarity
		}
		return polarity, true
	}
	in.Cell = cells[0]
	if len(cells) > 1 && isOfGenericType(in.Cell.Symbol) {
		in.Cell = cells[1] // the field that holds the container says more
	}
	in.Target = in.Cell.String()
	return polarity, true
}

func isOfGenericType(field *program.Symbol) bool {
	return field != nil && field.Owner != nil && field.Owner.Generic
}
