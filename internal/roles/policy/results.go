package policy

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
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

// ReturnsOnlyBool reports whether fn is a predicate.
func ReturnsOnlyBool(fn *program.Func) bool {
	return len(fn.Results) == 1 && fn.Results[0].Kind == ir.Bool
}

func canBeVerdict(t *program.Type) bool {
	switch t.Kind {
	case ir.Bool, ir.Int, ir.String, ir.TypeParam:
		return true
	}
	if t.Deref().Kind == ir.Struct && !t.IsLibrary() {
		return true
	}
	return t.IsError()
}

// isNamedForVerdict reports whether fn can return a verdict and has a name such as checkHost or IsAllowed.
// A method such as Allow(host) error that changes its receiver is a mutator instead.
func (r *Enforcement) isNamedForVerdict(fn *program.Func) bool {
	result, _ := r.VerdictResult(fn)
	if result < 0 || !names.IsVerdict(fn.Name(), fn.Symbol.Qualifier()+" "+fn.Pkg.Name) {
		return false
	}
	if !fn.Results[result].IsStatus() || fn.Receiver() == nil {
		return true
	}
	return !r.Changes(fn.Receiver()) || names.Polarity(fn.Name()) == 0
}

// resultsDiffer reports whether the returns that can follow a branch may give different verdicts.
// Where an error is returned beside the verdict, the returns that answer a later failure give none.
func (r *Enforcement) resultsDiffer(branch *program.Block) bool {
	answersFailure := func(e program.Edge) bool {
		isLater := e.From != branch && branch.Dominates(e.From)
		return isLater && r.testsFailure(e.From) && e.True == (e.From.Condition().Text() == "!=")
	}
	var first *program.Value
	for _, ret := range branch.Func.Returns {
		if branch.Loop() == nil && !branch.Reaches(ret.Block) {
			continue
		}
		if len(ret.Args) > 1 && slices.ContainsFunc(ret.Block.Controls(), answersFailure) {
			continue
		}
		if first = cmp.Or(first, ret); !slices.EqualFunc(first.Args, ret.Args, r.isSameVerdict) {
			return true
		}
	}
	return false
}

// isSameVerdict reports whether two results are the same value, variable or constant, or are literals with the same flags.
func (r *Enforcement) isSameVerdict(x, y *program.Value) bool {
	switch {
	case x == y:
		return true
	case x.Op != y.Op:
		return false
	case x.Op == ir.Const:
		return x.Int() == y.Int() && x.Text() == y.Text()
	case x.Op == ir.Load && x.Args[0] == y.Args[0]:
		return true
	case x.Op == ir.Alloc:
		return slices.EqualFunc(r.WritesTo(x), r.WritesTo(y), func(a, b *valueflow.Write) bool {
			if a.Value == nil || b.Value == nil {
				return false
			}
			return a.Path == b.Path && a.Value.Op == ir.Const && r.isSameVerdict(a.Value, b.Value)
		})
	}
	return false
}

// isResult reports whether v is a variable that its function returns from more than one place, as it does a named result.
func isResult(v *program.Value) bool {
	if v.Op != ir.Alloc {
		return false
	}
	returns := 0
	for _, ret := range v.Func().Returns {
		if slices.ContainsFunc(ret.Args, func(arg *program.Value) bool { return arg.Op == ir.Load && arg.Args[0] == v }) {
			returns++
		}
	}
	return returns > 1
}
