package live

import (
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
)

// findAPIs finds the exported functions that are not just helpers of their own package.
func (r *Liveness) findAPIs() {
	for _, fn := range r.Funcs {
		if !token.IsExported(fn.Name()) || fn.Pos().Line == 0 {
			continue
		}
		if slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return r.makesHelper(call, fn) }) {
			continue
		}
		switch {
		case r.declared.Gives("install", fn.Symbol):
			r.add(&Entry{Func: fn, Kind: API, Evidence: showing(evidence.Declared, "it is exported and declared an install")})
		case names.MentionsWidening(fn.Name()):
			r.add(&Entry{Func: fn, Kind: API, Evidence: showing(evidence.NamedForWidening, "it is exported and named for widening access")})
		case r.IsCommand() && fn.Pkg.IsInternal() && len(fn.Callers) > 0:
			// No other module can call it, so the program shows how it is used.
		case fn.IsExported():
			r.Entries = append(r.Entries, &Entry{Func: fn, Kind: Exported, Evidence: showing(evidence.Importable, "it is exported")})
		}
	}
}

// makesHelper reports whether a call from its own package makes fn a helper, which is judged with that caller.
// A constructor or an initializer does not, since fn can still be called once the tool runs.
func (r *Liveness) makesHelper(call *program.Value, fn *program.Func) bool {
	caller := call.Func()
	if caller.Pkg != fn.Pkg || !call.HasPos() {
		return false
	}
	if !fn.IsExported() || !names.MentionsWidening(fn.Name()) {
		return true
	}
	if r.IsLive(call) && !r.PassesNewObject(call) {
		return true
	}
	isCalled := caller.IsExported() || len(caller.Callers) > 0
	return isCalled && !r.atStart[caller] && !r.constructs(call, map[*program.Value]bool{})
}

// constructs reports whether a call works on an object that its function makes, or that all of its callers do.
func (r *Liveness) constructs(call *program.Value, seen map[*program.Value]bool) bool {
	if seen[call] || r.PassesNewObject(call) {
		return true
	}
	seen[call] = true
	fn := call.Func()
	if fn.IsExported() || len(fn.Callers) == 0 {
		return false
	}
	return !slices.ContainsFunc(fn.Callers, func(outer *program.Value) bool { return !r.constructs(outer, seen) })
}

// PassesNewObject reports whether the first operand of a call is an object that the calling function makes.
func (r *Liveness) PassesNewObject(call *program.Value) bool {
	args := call.Args
	if call.Op == ir.Apply {
		args = args[1:]
	}
	if len(args) == 0 || !args[0].Type.IsReference() {
		return false
	}
	origins := r.OriginsBy(valueflow.Query{}, valueflow.Ref{Value: args[0]})
	return len(origins) > 0 && !slices.ContainsFunc(origins, func(o *valueflow.Step) bool {
		if o.Value.Op == ir.Const {
			return false
		}
		return o.Value.Op != ir.Alloc || valueflow.Outermost(o.Ref).Func() != call.Func()
	})
}
