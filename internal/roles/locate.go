package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A location is where in the policy a change lands.
type location struct {
	cell  *policy.Cell
	sense policy.Polarity
	keys  []valueflow.Ref
	base  valueflow.Ref
}

// locate reports whether an address or container is part of the policy in force, rather than of a draft or of something else.
func (r *Roles) locate(entry *live.Entry, target valueflow.Ref) (loc location, ok bool) {
	var tail []*program.Symbol // innermost first
	base := target.Value
	for ; (base.Op == ir.Field || base.Op == ir.Index) && base.Mode&ir.Address != 0 || base.Op == ir.Box; base = base.Args[0] {
		if base.Op == ir.Field {
			tail = append(tail, base.Symbol)
		} else if base.Op == ir.Index {
			loc.keys = append(loc.keys, target.With(base.Args[1]))
		}
	}
	origins := r.LocalOrigins(target.With(base))
	if variable := base.Binding(); variable.Op == ir.Alloc && len(tail) == 0 && target.Value == base && base.Type.Kind == ir.Pointer {
		origins = []*valueflow.Step{{Ref: valueflow.Ref{Value: variable, Frame: target.Frame.Of(variable.Func())}}}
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
			if s.Value.IsOwnField() || s.Value.Op == ir.Global {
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
func (r *Roles) policyAt(fields []*program.Symbol, base valueflow.Ref, inField bool) (loc location, ok bool) {
	if len(fields) == 0 || r.Policy.Cell(fields[0]) == nil {
		if inField || len(fields) > 0 && r.declared.Withdraws("policy", fields[0]) {
			return loc, false
		}
		if variable := base.Value.Binding(); variable.Op == ir.Alloc && variable.Type.Kind == ir.Pointer && variable.Type.Elem.Kind != ir.Struct {
			return r.policyInVariable(variable)
		}
		if base.Value.Type.Kind == ir.Slice && len(fields) > 0 {
			return loc, false
		}
		return r.policyByAlias(base)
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
		if cell != nil && loc.sense == policy.Unknown && (cell == loc.cell || !cell.Mixed) {
			loc.sense = cell.Polarity
		}
	}
	if owner := fields[0].Owner; owner != nil && owner.Generic && len(fields) > 1 && r.Policy.Cell(fields[1]) != nil {
		loc.cell = r.Policy.Cell(fields[1])
	}
	return loc, true
}

// policyInVariable reports whether a local variable is policy, because a decision captures it or live code reads it.
func (r *Roles) policyInVariable(variable *program.Value) (loc location, ok bool) {
	for _, read := range r.Policy.Reads {
		captures := read.Value.Op == ir.FreeVar && read.Value.Binding() == variable && r.LeadsToDecision(read.Value.Func())
		if captures || read.Value == variable && read.From != nil && r.IsLive(read.From.Value) {
			if read.Check != nil {
				loc.sense = read.Check.Polarity
			}
			return loc, true
		}
	}
	return loc, false
}

// policyByAlias reports whether a container is one that decisions know by another name, or by none.
func (r *Roles) policyByAlias(container valueflow.Ref) (loc location, ok bool) {
	// The answer for any caller is shared, and most often no.
	if r.EnforcedAs(valueflow.Ref{Value: container.Value}).Step == nil {
		return loc, false
	}
	read := r.EnforcedAs(container)
	if read.Step == nil || read.Check == nil {
		return loc, false
	}
	return location{sense: read.Check.Polarity}, !read.Passes(func(s *valueflow.Step) bool {
		cell := r.Policy.Cell(s.Value.Symbol)
		return cell != nil && cell.Cache
	})
}

// isOtherInstance reports whether holder has an object of a policy type that decisions do not read:
// they get theirs from another field, and the two cannot be, or are not, the same.
func (r *Roles) isOtherInstance(t *program.Type, holder *program.Symbol) bool {
	if t == nil || holder.Type == nil || holder.Type.Deref() != t {
		return false
	}
	if !slices.ContainsFunc(r.Policy.Cells, func(c *policy.Cell) bool {
		return c.Symbol != nil && c.Symbol.Type != nil && c.Symbol.Type.Deref() == t
	}) {
		return false
	}
	if holder.Type == t {
		return true
	}
	var held []valueflow.Ref
	for _, w := range r.WritesOf(holder) {
		if w.Value != nil && w.Path.LastField().Rest == nil {
			held = append(held, valueflow.Ref{Value: w.Value})
		}
	}
	origins := r.Origins(held...)
	ours, _ := r.Enforced(origins)
	return ours == nil && len(origins) > 0 && !slices.ContainsFunc(origins, func(o *valueflow.Step) bool { return o.Value.Op != ir.Alloc })
}
