package install

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
)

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
		if origin.Value.Op == ir.Const {
			continue
		}
		if r.isNew(origin) && !r.isPublished(origin) {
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
		if i == 0 || !cell.Mixed {
			polarity = cmp.Or(polarity, cell.Polarity)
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
