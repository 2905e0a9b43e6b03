package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// nearestEntry bounds a slice that tells what an entry of a BPF map is made of.
const nearestEntry = 500

// isKeyedByDestination reports whether the key of a write to a BPF map is made from an address.
func (r *Finder) isKeyedByDestination(put *program.Value) bool {
	key := put.Operand(put.Symbol.Row(model.MapPut).Key)
	if key == nil {
		return false
	}
	q := valueflow.Query{Derive: true, Ascend: true, Limit: nearestEntry, Admit: func(s *valueflow.Step) bool { return !s.Value.Type.In(model.Request) }}
	return r.Find(q, valueflow.Ref{Value: key}, func(s *valueflow.Step) bool { return s.Value.Type.Deref().Source() == model.Destination }) != nil
}

// storesTag reports whether a write to a BPF map stores a plain integer that is computed at run time, such as
// a label for a process's events. A set stores a constant instead, and a table of rules a verdict, a struct or an address.
func (r *Finder) storesTag(put *program.Value) bool {
	value := put.Data(put.Symbol.Row(model.MapPut))[0]
	if value.Plain().Type.Deref().Kind != ir.Int {
		return false
	}
	isRule, varies := false, false
	r.Slice(valueflow.Query{Derive: true, Ascend: true, Limit: nearestEntry, Visit: func(s *valueflow.Step) bool {
		v := s.Value
		isRule = isRule || v.Type.Source() == model.Destination || isNamedForRules(v)
		varies = varies || isComputedAtRunTime(v)
		return !isRule
	}}, valueflow.Ref{Value: value})
	return varies && !isRule
}

func isComputedAtRunTime(v *program.Value) bool {
	switch v.Op {
	case ir.Field, ir.Binary:
		return true
	case ir.Param:
		return len(v.Func().Callers) == 0
	}
	return v.IsOpaque()
}

func isNamedForRules(v *program.Value) bool {
	name := v.Name()
	if v.Op == ir.Field {
		name = v.Symbol.Base()
	}
	return names.IsRules(name) || names.IsRuleVerdict(name)
}

// entryConfines judges a write to a BPF map. It confines if it adds to a deny list, or is made for a verdict that denies.
func (r *Finder) entryConfines(put valueflow.Ref, row *model.Row) (level evidence.Level, isOpen bool) {
	m := r.filterMapOf(valueflow.Ref{Value: put.Value.Operand(row.Subject)})
	if level = m.evidence.Level(); level == evidence.Rejected {
		return level, false
	}
	value := put.With(put.Value.Data(row)[0])
	if m.polarity == policy.Denies && !r.Argument(value).Value.IsZero() {
		return level, false
	}
	// A helper that keeps the error to itself is judged by all that it may be given.
	passesOn := slices.ContainsFunc(valueflow.Outermost(put).Func().Results, (*program.Type).IsError)
	if r.isMadeToDeny(value, valueflow.Query{Ascend: !passesOn}) {
		return level, false
	}
	return evidence.Rejected, passesOn
}

// isMadeToDeny reports whether a constant that is named for denying is in a value, or is passed down its call stack.
func (r *Finder) isMadeToDeny(value valueflow.Ref, q valueflow.Query) bool {
	denies := func(s *valueflow.Step) bool {
		v := s.Value
		if v.Op != ir.Const {
			return false
		}
		return policy.PolarityOfName(v.Name()) == policy.Denies || policy.PolarityOfName(v.Text()) == policy.Denies
	}
	q.Limit = nearestEntry
	for _, call := range valueflow.Stack(value)[:len(value.Frame.Calls())] {
		for _, arg := range call.Value.Arguments() {
			if arg.Type.IsBasic() && r.Find(q, call.With(arg), denies) != nil {
				return true
			}
		}
	}
	q.Derive = true
	q.Visit = func(s *valueflow.Step) bool { return !s.IsFailure() && !isOnlyOperand(s.Value) }
	return r.Find(q, value, denies) != nil
}
