package roles

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// declarations maps a role and a symbol's id to whether the role is given or withdrawn.
type declarations map[[2]string]bool

func collectDeclarations(p *program.Program, configured map[string][]string) declarations {
	d := declarations{}
	unbracket := strings.NewReplacer("(", "", ")", "", "*", "")
	for role, symbols := range configured {
		for _, symbol := range symbols {
			d[[2]string{role, unbracket.Replace(symbol)}] = true
		}
	}
	for _, pkg := range p.Packages {
		for _, directive := range pkg.Directives {
			d[[2]string{directive.Role, p.Symbol(directive.Symbol).ID()}] = !directive.Negated
		}
	}
	return d
}

// lookup finds what is declared of a symbol or, failing that, of its type.
func (d declarations) lookup(role string, s *program.Symbol) (given, found bool) {
	if len(d) == 0 || s == nil {
		return false, false
	}
	if given, found = d[[2]string{role, s.ID()}]; !found && s.Qualifier() != "" {
		given, found = d[[2]string{role, s.Path + "." + s.Qualifier()}]
	}
	return given, found
}

func (d declarations) gives(role string, s *program.Symbol) bool {
	given, _ := d.lookup(role, s)
	return given
}

func (d declarations) withdraws(role string, s *program.Symbol) bool {
	given, found := d.lookup(role, s)
	return found && !given
}

// givesCall reports whether a call's function, method or any of its targets has the role.
func (d declarations) givesCall(role string, call *program.Value) bool {
	return len(d) > 0 && call.IsCall() && (d.gives(role, call.Symbol) ||
		slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return d.gives(role, fn.Symbol) }))
}

// Declares reports whether the user gives a role to what a call calls.
func (r *Roles) Declares(role string, call *program.Value) bool {
	return r.declared.givesCall(role, call)
}

// Withdraws reports whether the user denies a role to what a call calls.
func (r *Roles) Withdraws(role string, call *program.Value) bool {
	return r.declared.withdraws(role, call.Symbol)
}

func (d declarations) givesAny(s *program.Symbol) bool {
	for _, role := range ir.Roles {
		if d.gives(role, s) {
			return true
		}
	}
	return false
}

// findDeclaredPolicy adds the fields and variables that the user declares to be policy.
func (r *Roles) findDeclaredPolicy() {
	if len(r.declared) == 0 {
		return
	}
	for v := range r.Values() {
		if v.Op != ir.Field && v.Op != ir.Global {
			continue
		}
		holds := r.declared.gives("policy", v.Type.Deref().Symbol)
		isLock := v.Type.IsLibrary() && v.Type.Deref().Symbol.Path == "sync" && v.Type.Name() != "Map"
		if !holds && !r.declared.gives("policy", v.Symbol) || isLock {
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
