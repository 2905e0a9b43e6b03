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
