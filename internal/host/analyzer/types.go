package analyzer

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/analysis"
)

// NewInfo returns a types.Info with the maps that [Lower] needs.
// They are sized for files, because growing them costs a fifth of type checking.
func NewInfo(files []*ast.File) *types.Info {
	size := 0
	for _, file := range files {
		for _, decl := range file.Decls {
			size += int(decl.End() - decl.Pos())
		}
	}
	// The divisors are the usual bytes of source for each entry.
	return &types.Info{
		Types:        make(map[ast.Expr]types.TypeAndValue, size/8),
		Uses:         make(map[*ast.Ident]types.Object, size/12),
		Defs:         make(map[*ast.Ident]types.Object, size/64),
		Selections:   make(map[*ast.SelectorExpr]*types.Selection, size/64),
		Instances:    make(map[*ast.Ident]types.Instance),
		Implicits:    make(map[ast.Node]types.Object),
		FileVersions: make(map[*ast.File]string),
	}
}

func withoutTests(fset *token.FileSet, files []*ast.File) []*ast.File {
	return slices.DeleteFunc(slices.Clone(files), func(f *ast.File) bool { return isTest(sourceName(fset, f)) })
}

// typesOf returns the package that files alone make. Hosts analyse a package
// together with its tests, whose mocks and callers would change what is inferred.
func typesOf(pass *analysis.Pass, files []*ast.File) (*types.Package, *types.Info, error) {
	if len(files) == len(pass.Files) {
		return pass.Pkg, pass.TypesInfo, nil
	}
	imports := make(importer)
	for _, file := range files {
		for _, spec := range file.Imports {
			path, err := strconv.Unquote(spec.Path.Value)
			if name := pass.TypesInfo.PkgNameOf(spec); err == nil && name != nil {
				imports[path] = name.Imported()
			}
		}
	}
	info := NewInfo(files)
	checker := types.Config{Importer: imports, Sizes: pass.TypesSizes, GoVersion: pass.Pkg.GoVersion()}
	pkg, err := checker.Check(pass.Pkg.Path(), pass.Fset, files, info)
	if err != nil {
		return nil, nil, fmt.Errorf("without its tests the package does not compile: %w", err)
	}
	return pkg, info, nil
}

// An importer maps the paths in import declarations to their packages.
type importer map[string]*types.Package

func (m importer) Import(path string) (*types.Package, error) {
	if pkg, ok := m[path]; ok {
		return pkg, nil
	}
	return nil, fmt.Errorf("the driver did not load %s", path)
}
