package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// An Extent says, by import path, what some packages are to the program that they are linked into.
type Extent struct {
	Roots    []string   // those that no other imports, all commands or all libraries; by default, the last
	Programs [][]string // the packages of each root, if there are several
	Partial  []string   // those of which it takes only the functions that the others may lead to
}

// Link joins packages, dependencies first. Dynamic calls have no targets until an analysis adds them.
func Link(pkgs []*ir.Package, models *model.Set, extent Extent) *Program {
	p := &Program{
		models:   models.For(pkgs[len(pkgs)-1].Platform),
		symbols:  map[string]*Symbol{},
		shapes:   map[shape]*Type{},
		frames:   map[frameKey]*Frame{},
		contexts: map[contextKey]Context{},
	}
	for _, paths := range extent.Programs {
		members := map[string]bool{}
		for _, path := range paths {
			members[path] = true
		}
		p.members = append(p.members, members)
	}
	byPath := map[string]*Package{}
	for _, lowered := range pkgs {
		pkg := &Package{Package: lowered, symbols: make([]*Symbol, len(lowered.Strings)), types: make([]*Type, len(lowered.Types))}
		pkg.IsRoot = lowered == pkgs[len(pkgs)-1] || slices.Contains(extent.Roots, pkg.Path)
		p.Packages = append(p.Packages, pkg)
		byPath[pkg.Path] = pkg
		for id := range pkg.Types {
			p.linkType(pkg, ir.TypeID(id))
		}
	}
	var used map[*ir.Func]bool
	if len(extent.Partial) > 0 {
		used = p.findUsed(extent.Partial)
	}
	for _, pkg := range p.Packages {
		linked := make([]*Func, len(pkg.Funcs))
		for i := range pkg.Funcs {
			if used == nil || used[&pkg.Funcs[i]] {
				linked[i] = p.linkFunc(pkg, &pkg.Funcs[i], linked)
			}
		}
	}
	for _, s := range p.symbols {
		s.Pkg = byPath[s.Path]
	}
	p.connect()
	return p
}

func (p *Program) symbolAt(pkg *Package, id ir.StringID) *Symbol {
	if pkg.symbols[id] == nil {
		pkg.symbols[id] = p.Symbol(pkg.Strings[id])
	}
	return pkg.symbols[id]
}

// connect records the static calls, the closures and the stores to variables.
func (p *Program) connect() {
	for v := range p.Values() {
		switch v.Op {
		case ir.Call:
			if fn := v.Symbol.Func; fn != nil {
				fn.Callers = append(fn.Callers, v)
			}
		case ir.Closure, ir.Bound:
			if fn := v.Symbol.Func; fn != nil {
				fn.Makers = append(fn.Makers, v)
			}
		case ir.Copy, ir.Convert:
			if from, to := v.Args[0].Type.Deref(), v.Type.Deref(); from != to {
				from.isConverted, to.isConverted = true, true
			}
		case ir.Store:
			if target := v.Args[0]; target.Op == ir.Global {
				target.Symbol.stores = append(target.Symbol.stores, v)
			}
		}
	}
}

type shape struct {
	kind      ir.Kind
	elem, key *Type
}

func (p *Program) linkType(pkg *Package, id ir.TypeID) *Type {
	if t := pkg.types[id]; t != nil {
		return t
	}
	in := &pkg.Types[id]
	if in.Symbol == 0 && in.Kind != ir.Tuple && in.Kind != ir.Signature && len(in.Methods) == 0 {
		s := shape{kind: in.Kind}
		if id != 0 {
			s.elem, s.key = p.linkType(pkg, in.Elem), p.linkType(pkg, in.Key)
		}
		if p.shapes[s] == nil {
			p.shapes[s] = &Type{Kind: s.kind, Elem: s.elem, Key: s.key}
		}
		pkg.types[id] = p.shapes[s]
		return p.shapes[s]
	}

	t := &Type{Kind: in.Kind, Generic: in.Generic}
	if in.Symbol != 0 {
		t.Symbol = p.symbolAt(pkg, in.Symbol)
		if known := t.Symbol.Type; known != nil {
			pkg.types[id] = known
			return known
		}
		t.Symbol.Type = t
	}
	pkg.types[id] = t
	t.Elem, t.Key = p.linkType(pkg, in.Elem), p.linkType(pkg, in.Key)
	if in.Pos.Line != 0 {
		t.Symbol.Pos = pkg.Position(in.Pos)
		p.Types = append(p.Types, t)
	}
	for _, member := range in.Members {
		if in.Kind != ir.Struct {
			t.Parts = append(t.Parts, p.linkType(pkg, member.Type))
			continue
		}
		field := p.Symbol(pkg.Strings[in.Symbol] + "." + pkg.Strings[member.Name])
		field.Owner, field.Type = t, p.linkType(pkg, member.Type)
		field.Tag, field.Pos = pkg.Strings[member.Detail], pkg.Position(member.Pos)
		t.Fields = append(t.Fields, field)
	}
	for _, member := range in.Methods {
		m := Method{Name: pkg.Strings[member.Name]}
		if member.Detail != 0 {
			m.Symbol = p.symbolAt(pkg, member.Detail)
		}
		t.Methods = append(t.Methods, m)
	}
	return t
}

func (p *Program) linkFunc(pkg *Package, in *ir.Func, siblings []*Func) *Func {
	fn := &Func{Symbol: p.symbolAt(pkg, in.Symbol), Pkg: pkg, lowered: in, firstID: int32(p.NumValues) + 1}
	p.NumValues += len(in.Instrs)
	fn.Symbol.Func, fn.Symbol.Pos = fn, fn.Pos()
	if in.Parent != 0 {
		fn.Parent = siblings[in.Parent-1]
	}
	for _, result := range in.Results {
		fn.Results = append(fn.Results, pkg.types[result])
	}
	p.Funcs = append(p.Funcs, fn)

	values := make([]Value, len(in.Instrs))
	pointers := make([]*Value, len(values)+len(in.Args))
	args := pointers[len(values):]
	for i, arg := range in.Args {
		args[i] = &values[arg]
	}
	fn.Values = pointers[:len(values):len(values)]
	for i := range in.Instrs {
		instr, v := &in.Instrs[i], &values[i]
		*v = Value{Op: instr.Op, Mode: instr.Mode, Type: pkg.types[instr.Type], id: fn.firstID + int32(i)}
		v.Args, args = args[:instr.Arity:instr.Arity], args[instr.Arity:]
		fn.Values[i] = v
		switch v.Op {
		case ir.Global, ir.Closure, ir.Bound, ir.Field, ir.Call, ir.Invoke:
			v.Symbol = p.symbolAt(pkg, instr.Text)
			if v.Op == ir.Global && instr.Pos.Line != 0 {
				v.Symbol.Pos = pkg.Position(instr.Pos)
			}
		case ir.Param:
			fn.Params = append(fn.Params, v)
		case ir.FreeVar:
			fn.FreeVars = append(fn.FreeVars, v)
		case ir.Return:
			fn.Returns = append(fn.Returns, v)
		}
	}
	fn.linkBlocks()
	for _, ret := range fn.Returns {
		ret.unspill()
	}
	fn.users = nil
	return fn
}

// unspill makes a return name its results. In a function that defers, go/ssa passes them
// through variables, which matters only if a deferred literal can change those.
func (ret *Value) unspill() {
	for i, result := range ret.Args {
		if result.Op != ir.Load || result.Args[0].Op != ir.Alloc || result.Block != ret.Block {
			continue
		}
		variable := result.Args[0]
		var last *Value
		for _, v := range ret.Block.Values {
			if v.Op == ir.Store && v.Args[0] == variable && v.id < result.id {
				last = v
			}
		}
		escapes := func(user *Value) bool { return user.Op != ir.Load && (user.Op != ir.Store || user.Args[0] != variable) }
		if last != nil && !slices.ContainsFunc(variable.Users(), escapes) {
			ret.Args[i] = last.Args[1]
		}
	}
}

func (fn *Func) linkBlocks() {
	blocks := make([]Block, len(fn.lowered.Blocks))
	resolve := func(ids []int32) []*Block {
		out := make([]*Block, len(ids))
		for i, id := range ids {
			out[i] = &blocks[id]
		}
		return out
	}
	var start int32
	for i, in := range fn.lowered.Blocks {
		b := &blocks[i]
		*b = Block{Func: fn, Index: i, Values: fn.Values[start:in.End:in.End], Preds: resolve(in.Preds), Succs: resolve(in.Succs)}
		for _, v := range b.Values {
			v.Block = b
		}
		fn.Blocks = append(fn.Blocks, b)
		start = in.End
	}
	// Only a recovered panic reaches go/ssa's recover block, and its return says nothing new.
	fn.Returns = slices.DeleteFunc(fn.Returns, func(ret *Value) bool { return ret.Block.Index > 0 && len(ret.Block.Preds) == 0 })
}
