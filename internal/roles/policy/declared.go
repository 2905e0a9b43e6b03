package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// findDeclaredPolicy adds the fields and variables that the user declares to be policy.
func (r *Enforcement) findDeclaredPolicy() {
	if len(r.declared) == 0 {
		return
	}
	for v := range r.Values() {
		if v.Op != ir.Field && v.Op != ir.Global {
			continue
		}
		if v.Type.In(model.Mutex) {
			continue
		}
		holds := r.declared.Gives("policy", v.Type.Deref().Symbol)
		if !holds && !r.declared.Gives("policy", v.Symbol) {
			continue
		}
		read := Read{Step: &valueflow.Step{Ref: valueflow.Ref{Value: v}}}
		if r.Policy.Cell(v.Symbol) == nil {
			cell := r.addCell(v.Symbol, read, Unknown)
			cell.Holder, cell.Switch = holds, v.Type.Deref().Kind == ir.Bool
		}
		r.Policy.containers[v.Type.Deref()] = true
		if len(r.Policy.Cell(v.Symbol).Decisions) > 0 {
			continue
		}
		// A local copy is no policy memory, but a plain setting that is read from it is the same setting.
		place := r.PlaceOf(v)
		isInForce := !place.IsLocal() && !r.Changes(place.Root)
		if isInForce {
			r.addRead(read)
		}
		for _, user := range v.Users() {
			if user.Op == ir.Load && (isInForce || user.Type.IsBasic()) {
				r.addRead(Read{Step: &valueflow.Step{Ref: valueflow.Ref{Value: user}}})
			}
		}
	}
}

// findRulesOfDeclared handles a declared decision with no recognised check, such as one that leaves the
// matching to a library. All stored state that its verdicts are computed from becomes policy.
func (r *Enforcement) findRulesOfDeclared() {
	for _, d := range r.Decisions {
		if !d.Case.Has(evidence.Declared) || slices.ContainsFunc(d.Checks, func(c *Check) bool { return c.Rules.Value != nil }) {
			continue
		}
		var verdicts []valueflow.Ref
		for _, v := range d.verdicts {
			verdicts = append(verdicts, valueflow.Ref{Value: v.value})
		}
		r.Slice(valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool {
			if s.IsFailure() && s.Site().IsOpaque() {
				return false
			}
			if isHandle(s) || r.CallsDecision(s.Site()) {
				return false
			}
			cell := s.Value
			if cell.Op == ir.Load {
				cell = cell.Args[0]
			}
			if !isCell(cell) || !r.provenanceOf(s.Ref, d.Func).isStored {
				return true
			}
			if read := (Read{Step: s, Decision: d}); !r.declared.Withdraws("policy", cell.Symbol) {
				r.addCell(cell.Symbol, Read{Step: &valueflow.Step{Ref: s.With(cell)}, Decision: d}, Unknown)
				r.addRead(read)
			}
			return false
		}}, verdicts...)
	}
}
