package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

// usage finds the functions that a program may run, before their bodies are linked.
// A method counts as soon as its type does, since reflection or an interface may call it.
type usage struct {
	*Program
	bodies  map[*Symbol]body
	used    map[*ir.Func]bool
	handled map[*Type]bool
	queue   []body
}

type body struct {
	pkg *Package
	*ir.Func
}

// findUsed returns the functions that initializers, and the packages that are not partial, lead to.
func (p *Program) findUsed(partial []string) map[*ir.Func]bool {
	u := &usage{Program: p, bodies: map[*Symbol]body{}, used: map[*ir.Func]bool{}, handled: map[*Type]bool{}}
	for _, pkg := range p.Packages {
		isPartial := slices.Contains(partial, pkg.Path)
		for i := range pkg.Funcs {
			symbol := p.symbolAt(pkg, pkg.Funcs[i].Symbol)
			if u.bodies[symbol] = (body{pkg, &pkg.Funcs[i]}); !isPartial || symbol.isInitializer() {
				u.use(symbol)
			}
		}
	}
	for ; len(u.queue) > 0; u.queue = u.queue[1:] {
		u.scan(u.queue[0])
	}
	return u.used
}

func (u *usage) use(symbol *Symbol) {
	if b, ok := u.bodies[symbol]; ok && !u.used[b.Func] {
		u.used[b.Func], u.queue = true, append(u.queue, b)
	}
}

func (u *usage) scan(b body) {
	for _, instr := range b.Instrs {
		if instr.Op == ir.Call || instr.Op == ir.Closure || instr.Op == ir.Bound {
			u.use(u.symbolAt(b.pkg, instr.Text))
		}
		if t := b.pkg.types[instr.Type].Deref(); len(t.Methods) > 0 && !u.handled[t] {
			u.handled[t] = true
			for _, m := range t.Methods {
				u.use(m.Symbol)
			}
		}
	}
}
