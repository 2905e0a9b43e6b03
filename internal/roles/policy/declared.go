package policy

import (
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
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
		holds := r.declared.Gives("policy", v.Type.Deref().Symbol)
		if !holds && !r.declared.Gives("policy", v.Symbol) || v.Type.In(model.Mutex) {
			continue
		}
		read := Read{Step: &valueflow.Step{Ref: valueflow.Ref{Value: v}}}
		if r.Policy.Cell(v.Symbol) == nil {
			cell := r.addCell(v.Symbol, read, Unknown)
			cell.Holder, cell.Switch = holds, v.Type.Deref().Kind == ir.Bool
		}
		r.Policy.containers[v.Type.Deref()] = true
		if len(r.Policy.Cell(v.Symbol).Decisions) == 0 && !r.PlaceOf(v).IsLocal() && !r.Changes(r.PlaceOf(v).Root) {
			r.addRead(read)
			for _, user := range v.Users() {
				if user.Op == ir.Load {
					r.addRead(Read{Step: &valueflow.Step{Ref: valueflow.Ref{Value: user}}})
				}
			}
		}
	}
}
