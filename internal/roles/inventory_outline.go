package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/tool"
)

// Outline returns the certain roles by symbol. It leaves out the ways, which cost far more: see [Roles.Ways].
func (r *Roles) Outline() (o inventory.Outline) {
	reads := map[*program.Func][]inventory.Symbol{}
	for _, cell := range r.Policy.Cells {
		symbol := declared.SymbolOf(cell.Symbol)
		if symbol == "" || cell.Level() < evidence.Certain {
			continue
		}
		o.Policy = append(o.Policy, symbol)
		for _, d := range cell.Decisions {
			reads[d.Func] = append(reads[d.Func], symbol)
		}
	}
	for _, d := range r.Decisions {
		if d.Level() == evidence.Certain {
			o.Decisions = append(o.Decisions, inventory.Decider{Function: function(d.Func, d.Func.Pos()), Reads: reads[d.Func]})
		}
	}
	for _, child := range r.Children {
		if child.Level() == evidence.Certain {
			o.Tools = append(o.Tools, inventory.Boundary{Symbol: declarationOf(child.Start.Func()), Kind: inventory.Child})
		}
	}
	for _, call := range r.GuestCalls {
		o.Tools = append(o.Tools, inventory.Boundary{Symbol: declarationOf(call.Func()), Kind: inventory.Guest})
	}
	for _, b := range r.Boundaries {
		if b.Level() == evidence.Certain && !b.IsGetter() {
			o.Tools = append(o.Tools, boundaryOf(b))
		}
	}
	return o
}

func boundaryOf(b *tool.Boundary) inventory.Boundary {
	called := b.At.Symbol
	if b.At.Op == ir.Apply {
		called = b.At.Args[0].Type.Symbol
	}
	if symbol := declared.SymbolOf(called); symbol != "" && !b.Evidence.Has(evidence.GuestCode) {
		return inventory.Boundary{Symbol: symbol, Kind: inventory.Extension}
	}
	return inventory.Boundary{Symbol: declarationOf(b.At.Func()), Kind: inventory.Guest}
}

// declarationOf returns the symbol of fn, or of the declaration that it lies in.
func declarationOf(fn *program.Func) inventory.Symbol {
	return declared.SymbolOf(fn.Outermost().Symbol)
}

func function(fn *program.Func, at ir.Position) inventory.Function {
	f := inventory.Function{Symbol: declarationOf(fn), Pos: at, Users: usersOf(fn.Outermost())}
	f.Users = slices.DeleteFunc(f.Users, func(user inventory.Symbol) bool { return user == f.Symbol })
	slices.Sort(f.Users)
	f.Users = slices.Compact(f.Users)
	return f
}

// usersOf sees through the wrappers of promoted methods.
func usersOf(fn *program.Func) (users []inventory.Symbol) {
	seen := map[*program.Func]bool{fn: true}
	for queue := []*program.Func{fn}; len(queue) > 0; queue = queue[1:] {
		for _, use := range slices.Concat(queue[0].Callers, queue[0].Makers) {
			switch user := use.Func(); {
			case seen[user]:
			case isWrapper(user):
				queue = append(queue, user)
			default:
				users = append(users, declarationOf(user))
			}
			seen[use.Func()] = true
		}
	}
	return users
}

func isWrapper(fn *program.Func) bool { return fn.Pos().Line == 0 && !fn.IsInitializer() }
