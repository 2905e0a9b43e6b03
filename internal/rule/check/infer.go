package check

import (
	"cmp"
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/reviewed"
)

// Link links pkgs with the models of the options.
func (o Options) Link(pkgs []*ir.Package) *program.Program {
	return program.Link(pkgs, cmp.Or(o.Models, model.Builtin()), o.Extent)
}

// Infer returns the roles of p, which is pkgs as linked, or nil if it confines nothing.
// If that loses a role which the inventory lists, it starts again with the role declared.
func (o Options) Infer(p *program.Program, pkgs []*ir.Package) (*roles.Roles, error) {
	if o.Inventory == nil {
		return roles.Infer(p, o.Roles, o.Strict)
	}
	given, has := joined(o.Inventory.Corrections(), o.Roles), symbolsOf(p)
	r, err := roles.Infer(p, given, o.Strict)
	if err != nil {
		return nil, err
	}
	var found inventory.Outline
	if r != nil {
		found = r.Outline()
	}
	lost := o.Inventory.Lost(found, func(s inventory.Symbol) bool { return has[s] })
	if len(lost) == 0 {
		return r, nil
	}
	return roles.Infer(o.Link(pkgs), joined(given, lost), o.Strict)
}

func joined(a, b map[string][]string) map[string][]string {
	all := maps.Clone(a)
	for role, symbols := range b {
		all[role] = slices.Concat(all[role], symbols)
	}
	return all
}

func symbolsOf(p *program.Program) reviewed.Symbols {
	all := make(reviewed.Symbols)
	for s := range p.Symbols() {
		if symbol := declared.SymbolOf(s); symbol != "" {
			all[symbol] = true
		}
	}
	return all
}

// Wanted returns the symbols that the roles and the user's models name. A model goes by the first of its symbols.
func (o Options) Wanted() (wanted []inventory.Symbol) {
	for _, symbols := range o.Roles {
		for _, symbol := range symbols {
			wanted = append(wanted, inventory.Plain(symbol))
		}
	}
	for _, row := range o.Models.Added() {
		wanted = append(wanted, inventory.Symbol(row.Name()))
	}
	slices.Sort(wanted)
	return slices.Compact(wanted)
}

// match returns the symbols of the options that p has, and for the others those that are like them.
func (o Options) match(p *program.Program) reviewed.Symbols {
	wanted := slices.AppendSeq(o.Wanted(), maps.Keys(o.Inventory.Symbols()))
	if len(wanted) == 0 {
		return nil
	}
	all, added := symbolsOf(p), o.Models.Added()
	for s := range p.Symbols() {
		for _, row := range s.Rows {
			if slices.Contains(added, row) {
				all[inventory.Symbol(row.Name())] = true
			}
		}
	}
	found, bases, packages := make(reviewed.Symbols), make(map[string]bool), make(map[string]bool)
	for _, symbol := range wanted {
		if all[symbol] {
			found[symbol] = true
		} else {
			bases[symbol.Base()], packages[symbol.Package()] = true, true
		}
	}
	for symbol := range all {
		if bases[symbol.Base()] || packages[symbol.Package()] {
			found[symbol] = true
		}
	}
	return found
}
