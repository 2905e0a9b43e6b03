package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/names"
)

// VerdictResult returns which result of fn can be a verdict, or -1, and what it means for that to be true or not nil.
func (r *Enforcement) VerdictResult(fn *program.Func) (int, Polarity) {
	result := slices.IndexFunc(fn.Results, func(t *program.Type) bool { return t.Kind == ir.Bool })
	if result < 0 && len(fn.Results) > 0 && canBeVerdict(fn.Results[0]) {
		result = 0
	}
	switch {
	case result < 0:
		return -1, Unknown
	case fn.Results[result].IsStatus():
		return result, Denies
	}
	return result, PolarityOfName(fn.Name())
}

func canBeVerdict(t *program.Type) bool {
	switch t.Kind {
	case ir.Bool, ir.Int, ir.String, ir.TypeParam:
		return true
	}
	return t.IsError() || t.Deref().Kind == ir.Struct && !t.IsLibrary()
}

// isNamedForVerdict reports whether fn returns something, changes nothing, and is called as a judge would be.
func (r *Enforcement) isNamedForVerdict(fn *program.Func) bool {
	result, _ := r.VerdictResult(fn)
	if result < 0 || !names.IsVerdict(fn.Name(), fn.Symbol.Qualifier()+" "+fn.Pkg.Name) {
		return false
	}
	return !fn.Results[result].IsStatus() || fn.Receiver() == nil || !r.Changes(fn.Receiver()) || names.Polarity(fn.Name()) == 0
}
