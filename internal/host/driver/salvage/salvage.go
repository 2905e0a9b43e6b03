// Package salvage makes a package with errors fit for go/ssa, and keeps as much
// of it as it can.
//
// The type checker carries on past an error. It gives the invalid type to what
// it cannot know, and records nothing for an operation on such a value. This
// package replaces each such operation by a call of a function that has no body,
// which the analysis takes for an unmodelled library. A declaration that is
// wrong in any other way loses its code.
package salvage

import (
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"slices"

	"github.com/policylint/policylint/internal/ir/lower"
)

// A Gap is a function or a variable's initializer that is not known in full.
type Gap struct {
	Name        string // "F", "T.M" or "v"
	File        string // base name
	First, Last int    // lines
	Skipped     bool   // none of its code is kept; otherwise parts of it are opaque
}

// A Package is syntax with its types, which the methods change in place.
type Package struct {
	Fset  *token.FileSet
	Files []*ast.File
	Types *types.Package
	Info  *types.Info
	Gaps  []Gap
}

// Mend rewrites the package, given all errors of the type checker.
// It returns those that are not the mere consequence of another.
func (p *Package) Mend(errs []types.Error) []Cause {
	causes, fatal := p.Causes(errs)
	p.dropUndeclared()
	var skipped []code
	for _, c := range p.code() {
		if slices.ContainsFunc(fatal, c.contains) {
			skipped = append(skipped, c)
			continue
		}
		m := &mender{pkg: p.Types, info: p.Info}
		if m.code(c); m.changed {
			p.note(c, false)
		}
	}
	p.skip(skipped)
	return causes
}

// Build calls build. If that fails, the declarations that make it fail are found
// by bisection and lose their code, and it is called a last time.
// Build returns the first failure.
func (p *Package) Build(build func() error) error {
	failure := build()
	if failure == nil {
		return nil
	}
	all := p.code()
	var culprits func(suspects []code) []code
	culprits = func(suspects []code) []code {
		p.keepOnly(all, suspects)
		if build() == nil {
			return nil
		}
		if len(suspects) <= 1 {
			return suspects
		}
		half := len(suspects) / 2
		return slices.Concat(culprits(suspects[:half]), culprits(suspects[half:]))
	}
	skipped := all
	if p.keepOnly(all, nil); build() == nil {
		skipped = culprits(all)
	}
	p.keepOnly(all, all)
	p.skip(skipped)
	_ = build() // its caller sees whether anything came of it
	return failure
}

// code is the body of a function, or the initializer of package-level variables.
type code struct {
	name     string
	pos, end token.Pos

	decl *ast.FuncDecl
	body *ast.BlockStmt
	init *types.Initializer
}

func (c code) contains(pos token.Pos) bool { return c.pos <= pos && pos < c.end }

func (p *Package) code() (all []code) {
	for _, init := range p.Info.InitOrder {
		all = append(all, code{name: init.Lhs[0].Name(), pos: init.Lhs[0].Pos(), end: init.Rhs.End(), init: init})
	}
	for _, file := range p.Files {
		for _, decl := range file.Decls {
			if decl, ok := decl.(*ast.FuncDecl); ok && decl.Body != nil {
				all = append(all, funcCode(decl))
			}
		}
	}
	return all
}

func funcCode(decl *ast.FuncDecl) code {
	return code{name: funcName(decl), pos: decl.Pos(), end: decl.End(), decl: decl, body: decl.Body}
}

func funcName(decl *ast.FuncDecl) string {
	if decl.Recv.NumFields() == 0 {
		return decl.Name.Name
	}
	for node := range ast.Preorder(decl.Recv.List[0].Type) {
		if id, ok := node.(*ast.Ident); ok {
			return id.Name + "." + decl.Name.Name
		}
	}
	return decl.Name.Name
}

// keepOnly gives kept their code, and takes it from the others of all.
func (p *Package) keepOnly(all, kept []code) {
	p.Info.InitOrder = nil
	for _, c := range all {
		if c.decl != nil {
			c.decl.Body = nil
		}
	}
	for _, c := range kept {
		if c.decl != nil {
			c.decl.Body = c.body
		} else {
			p.Info.InitOrder = append(p.Info.InitOrder, c.init)
		}
	}
}

func (p *Package) skip(skipped []code) {
	for _, c := range skipped {
		if p.note(c, true); c.decl != nil {
			c.decl.Body = nil
			continue
		}
		// A variable with no initializer would pass for its zero value.
		m := &mender{pkg: p.Types, info: p.Info}
		c.init.Rhs = m.opaque(c.init.Rhs, callee{missing(p.Types), c.name}, unknowns(len(c.init.Lhs)))
	}
}

func (p *Package) note(c code, skipped bool) {
	first, last := lower.Position(p.Fset, c.pos), lower.Position(p.Fset, c.end)
	gap := Gap{c.name, filepath.Base(first.Filename), first.Line, last.Line, false}
	p.Gaps = slices.DeleteFunc(p.Gaps, func(g Gap) bool { return g == gap })
	gap.Skipped = skipped
	p.Gaps = append(p.Gaps, gap)
}

// dropUndeclared removes what declares nothing: a second declaration of a name,
// and a method of a type that is missing.
func (p *Package) dropUndeclared() {
	for _, file := range p.Files {
		file.Decls = slices.DeleteFunc(file.Decls, func(decl ast.Decl) bool {
			fn, ok := decl.(*ast.FuncDecl)
			if !ok {
				p.blankUndeclared(decl)
				return false
			}
			if p.declares(fn) {
				return false
			}
			p.note(funcCode(fn), true)
			return true
		})
	}
	p.Info.InitOrder = slices.DeleteFunc(p.Info.InitOrder, func(init *types.Initializer) bool {
		return slices.ContainsFunc(init.Lhs, func(v *types.Var) bool { return !p.inScope(v) })
	})
}

// inScope reports whether obj is blank, or is what its name stands for in the package.
func (p *Package) inScope(obj types.Object) bool {
	return obj != nil && (obj.Name() == "_" || p.Types.Scope().Lookup(obj.Name()) == obj)
}

func (p *Package) declares(decl *ast.FuncDecl) bool {
	fn, ok := p.Info.Defs[decl.Name].(*types.Func)
	if !ok || fn.Type() == nil {
		return false
	}
	if decl.Recv == nil {
		return fn.Name() == "init" || p.inScope(fn)
	}
	recv := fn.Signature().Recv()
	if recv == nil {
		return false
	}
	method, _, _ := types.LookupFieldOrMethod(recv.Type(), true, p.Types, fn.Name())
	found, ok := method.(*types.Func)
	return fn.Name() == "_" || ok && found.Origin() == fn
}

func (p *Package) blankUndeclared(decl ast.Decl) {
	gen, ok := decl.(*ast.GenDecl)
	if !ok {
		return
	}
	for _, spec := range gen.Specs {
		var names []*ast.Ident
		switch spec := spec.(type) {
		case *ast.ValueSpec:
			names = spec.Names
		case *ast.TypeSpec:
			names = []*ast.Ident{spec.Name}
		}
		for _, name := range names {
			if !p.inScope(p.Info.Defs[name]) {
				p.Info.Defs[name] = types.NewVar(name.Pos(), p.Types, "_", unknown)
			}
		}
	}
}
