// Package lower turns a type-checked package into IR.
//
// It builds SSA for that package alone, and keeps everything: whether a field
// matters is only known once another package's decision reads it. It needs
// nothing from the IR of imports, so packages can be lowered in any order.
package lower

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"

	"golang.org/x/tools/go/ssa"

	"github.com/policylint/policylint/internal/ir"
)

// Package lowers pkg, in which every expression must have a type, if only the invalid one.
func Package(fset *token.FileSet, files []*ast.File, pkg *types.Package, info *types.Info) (out *ir.Package, err error) {
	defer func() {
		if p := recover(); p != nil {
			out, err = nil, fmt.Errorf("internal error while lowering %s: %v", pkg.Path(), p)
		}
	}()

	prog := ssa.NewProgram(fset, 0)
	createImports(prog, pkg, info)
	built := prog.CreatePackage(pkg, files, info, false)
	built.Build()

	l := &lowerer{
		fset:      fset,
		pkg:       pkg,
		out:       &ir.Package{Path: pkg.Path(), Name: pkg.Name(), Strings: []string{""}, Types: []ir.Type{{}}},
		strings:   map[string]ir.StringID{"": 0},
		files:     map[string]int32{},
		types:     map[types.Type]ir.TypeID{},
		shapes:    map[shape]ir.TypeID{},
		tuples:    map[string]ir.TypeID{},
		fields:    map[selection]ir.StringID{},
		symbols:   map[*ssa.Function]ir.StringID{},
		constants: map[*types.Package]map[namedConstant]string{},
		names:     sourceNames(files),
	}
	functions := l.functions(built, files, info)
	l.settled = settleCalls(functions)
	for _, fn := range functions {
		l.function(fn, 0)
	}
	l.directives(files, info)
	return l.out, nil
}

type lowerer struct {
	fset *token.FileSet
	pkg  *types.Package
	out  *ir.Package

	strings   map[string]ir.StringID
	files     map[string]int32
	types     map[types.Type]ir.TypeID
	shapes    map[shape]ir.TypeID
	tuples    map[string]ir.TypeID // by the ids of their elements
	fields    map[selection]ir.StringID
	symbols   map[*ssa.Function]ir.StringID
	constants map[*types.Package]map[namedConstant]string
	names     map[token.Pos][]string
	settled   map[ssa.CallInstruction][]*ssa.Function
}

// functions lists the package's top-level functions in source order, and lowers its named types.
func (l *lowerer) functions(pkg *ssa.Package, files []*ast.File, info *types.Info) []*ssa.Function {
	functions := []*ssa.Function{pkg.Func("init")}
	for _, file := range files {
		if IsCgoSupport(Position(l.fset, file.Package).Filename) {
			continue // a function of C is a library's
		}
		for _, decl := range file.Decls {
			decl, ok := decl.(*ast.FuncDecl)
			if !ok || decl.Body == nil || decl.Name.Name == "_" {
				continue
			}
			if obj, ok := info.Defs[decl.Name].(*types.Func); ok {
				functions = append(functions, pkg.Prog.FuncValue(obj))
			}
		}
	}
	scope := l.pkg.Scope()
	for _, name := range scope.Names() {
		if obj, ok := scope.Lookup(name).(*types.TypeName); ok && !obj.IsAlias() {
			l.typ(obj.Type())
			functions = append(functions, l.promotions(pkg.Prog, obj)...)
		}
	}
	return functions
}

// promotions returns the wrappers for methods that a type takes from its embedded
// fields, so that a call through an interface follows the field like any other.
func (l *lowerer) promotions(prog *ssa.Program, obj *types.TypeName) []*ssa.Function {
	if _, ok := obj.Type().Underlying().(*types.Struct); !ok {
		return nil
	}
	var wrappers []*ssa.Function
	for sel := range types.NewMethodSet(types.NewPointer(obj.Type())).Methods() {
		if len(sel.Index()) == 1 || isShadowed(sel, obj) {
			continue
		}
		if fn := prog.MethodValue(sel); fn != nil {
			l.symbols[fn] = l.intern(l.typeSymbol(obj) + "." + sel.Obj().Name())
			wrappers = append(wrappers, fn)
		}
	}
	return wrappers
}

func (l *lowerer) intern(s string) ir.StringID {
	id, ok := l.strings[s]
	if !ok {
		id = ir.StringID(len(l.out.Strings))
		l.strings[s] = id
		l.out.Strings = append(l.out.Strings, s)
	}
	return id
}

func (l *lowerer) position(pos token.Pos) ir.Pos {
	if !pos.IsValid() {
		return ir.Pos{}
	}
	at := Position(l.fset, pos)
	if IsCgoSupport(at.Filename) {
		return ir.Pos{}
	}
	id, ok := l.files[at.Filename]
	if !ok {
		id = int32(len(l.out.Files))
		l.files[at.Filename] = id
		l.out.Files = append(l.out.Files, filepath.Base(at.Filename))
	}
	return ir.Pos{File: id, Line: int32(at.Line), Column: int32(max(at.Column, 1))}
}

// isShadowed reports whether a type takes an unexported method from another package, and has one of that name from its own.
// Symbols do not tell the two apart.
func isShadowed(sel *types.Selection, owner *types.TypeName) bool {
	method := sel.Obj()
	if method.Exported() || method.Pkg() == owner.Pkg() {
		return false
	}
	own, _, _ := types.LookupFieldOrMethod(owner.Type(), true, owner.Pkg(), method.Name())
	return own != nil
}
