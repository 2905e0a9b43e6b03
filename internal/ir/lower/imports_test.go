package lower

import (
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"testing"

	"golang.org/x/tools/go/ssa"
)

// createImports leans on go/ssa taking objects of any kind from a constant declaration, which it does not promise.
func TestImportsHaveJustTheMembersThatAreUsed(t *testing.T) {
	lib, pkg := types.NewPackage("lib", "lib"), types.NewPackage("app", "app")
	pkg.SetImports([]*types.Package{lib})
	signature := types.NewSignatureType(nil, nil, nil, nil, nil, false)
	lib.Scope().Insert(types.NewFunc(0, lib, "Unused", signature))
	info := &types.Info{Uses: make(map[*ast.Ident]types.Object)}
	for _, obj := range []types.Object{types.NewFunc(0, lib, "F", signature), types.NewVar(0, lib, "V", types.Typ[types.Int])} {
		lib.Scope().Insert(obj)
		info.Uses[ast.NewIdent(obj.Name())] = obj
	}
	prog := ssa.NewProgram(token.NewFileSet(), 0)
	createImports(prog, pkg, info)
	created := prog.Package(lib)
	if created.Func("F") == nil || created.Var("V") == nil || created.Members["Unused"] != nil {
		t.Errorf("the members are %q, want the function F and the variable V", slices.Sorted(maps.Keys(created.Members)))
	}
}
