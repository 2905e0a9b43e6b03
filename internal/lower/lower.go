// Package lower turns a type-checked package into IR.
package lower

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/policylint/policylint/internal/ir"
)

// Package lowers pkg, given the IR of its direct first-party imports.
func Package(fset *token.FileSet, files []*ast.File, pkg *types.Package, info *types.Info, imports []*ir.Package) (*ir.Package, error) {
	return &ir.Package{Path: pkg.Path(), Name: pkg.Name()}, nil
}
