// Package declared holds the roles that the user gives or withdraws, by a directive or in the config.
package declared

import (
	"maps"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/inventory"
)

// Roles maps a role and a symbol's id to whether the role is given or withdrawn.
type Roles map[[2]string]bool

// Collect joins the directives of a program with configured, which maps a role to its symbols.
func Collect(p *program.Program, configured map[string][]string) Roles {
	d := Roles{}
	// In sorted order, a role that is both given and withdrawn comes out the same each time.
	for _, key := range slices.Sorted(maps.Keys(configured)) {
		role, isWithdrawn := strings.CutPrefix(key, Not)
		for _, symbol := range configured[key] {
			d[[2]string{role, string(inventory.Plain(symbol))}] = !isWithdrawn
		}
	}
	for _, pkg := range p.Packages {
		for _, directive := range pkg.Directives {
			d[[2]string{directive.Role, p.Symbol(directive.Symbol).ID()}] = !directive.Negated
		}
	}
	return d
}

// Lookup finds what is declared of a symbol or, failing that, of its type.
func (d Roles) Lookup(role string, s *program.Symbol) (given, found bool) {
	if len(d) == 0 || s == nil {
		return false, false
	}
	if given, found = d[[2]string{role, s.ID()}]; !found && s.Qualifier() != "" {
		given, found = d[[2]string{role, s.Path + "." + s.Qualifier()}]
	}
	return given, found
}

// Gives reports whether a symbol, or its type, is given the role.
func (d Roles) Gives(role string, s *program.Symbol) bool {
	given, _ := d.Lookup(role, s)
	return given
}

// Withdraws reports whether it is denied the role.
func (d Roles) Withdraws(role string, s *program.Symbol) bool {
	given, found := d.Lookup(role, s)
	return found && !given
}

// GivesCall reports whether a call's function, method or any of its targets has the role.
func (d Roles) GivesCall(role string, call *program.Value) bool {
	if len(d) == 0 || !call.IsCall() {
		return false
	}
	hasRole := func(fn *program.Func) bool { return d.Gives(role, fn.Symbol) }
	return d.Gives(role, call.Symbol) || slices.ContainsFunc(call.Callees(), hasRole)
}

// GivesAny reports whether a symbol is given any role.
func (d Roles) GivesAny(s *program.Symbol) bool {
	for _, role := range ir.Roles {
		if d.Gives(role, s) {
			return true
		}
	}
	return false
}
