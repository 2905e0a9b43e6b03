package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// createImports declares to prog only those members of pkg's imports that it uses.
// Declaring them all, thousands for x/sys/unix, costs more than building pkg.
func createImports(prog *ssa.Program, pkg *types.Package, info *types.Info) {
	// Package ssa takes members from syntax if there is any, and of a constant
	// declaration it reads only the objects that the names define, of whatever kind.
	used := make(map[*types.Package][]*ast.Ident)
	defs := make(map[*ast.Ident]types.Object)
	seen := make(map[types.Object]bool)
	for id, obj := range info.Uses {
		if from := obj.Pkg(); from != nil && from != pkg && from != types.Unsafe && !seen[obj] && from.Scope().Lookup(obj.Name()) == obj {
			used[from], defs[id], seen[obj] = append(used[from], id), obj, true
		}
	}
	// Beside its imports, a mended package uses those that stand in for missing code.
	for _, imported := range pkg.Imports() {
		if used[imported] == nil {
			used[imported] = []*ast.Ident{}
		}
	}
	for imported := range used {
		decl := &ast.GenDecl{Tok: token.CONST, Specs: []ast.Spec{&ast.ValueSpec{Names: used[imported]}}}
		prog.CreatePackage(imported, []*ast.File{{Decls: []ast.Decl{decl}}}, &types.Info{Defs: defs}, false)
	}
}
