package docs

import (
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"
)

const module = "github.com/policylint/policylint/"

// TestImportsPointOneWay holds the code to the table of layers in architecture.md.
func TestImportsPointOneWay(t *testing.T) {
	layers := readLayers(t)
	for _, pkg := range load(t, packages.NeedName|packages.NeedImports, "./cmd/...", "./internal/...", "./passes/...", "./plugin/...", "./docs/rules") {
		own, ok := layers.of(pkg.PkgPath)
		if !ok {
			t.Errorf("%s is in no layer", pkg.PkgPath)
		}
		for imported := range pkg.Imports {
			if theirs, ok := layers.of(imported); ok && theirs < own {
				t.Errorf("%s imports %s, from a layer above it", pkg.PkgPath, imported)
			}
		}
	}
}

// TestAnalysisKnowsNoRoles checks that the analysis can be read, and tested, without knowing what a sandbox is.
func TestAnalysisKnowsNoRoles(t *testing.T) {
	for _, pkg := range load(t, packages.NeedName|packages.NeedImports, "./internal/analysis/...") {
		for imported := range pkg.Imports {
			name, isOwn := strings.CutPrefix(imported, module+"internal/")
			if isOwn && name != "ir" && name != "model" && !strings.HasPrefix(name, "analysis/") {
				t.Errorf("%s imports %s", pkg.PkgPath, imported)
			}
		}
	}
}

// TestOnePackageReadsIdentifiers checks that outside package names, no identifier of the
// analysed program is compared with a literal or taken apart. The word sets are internal to that package.
func TestOnePackageReadsIdentifiers(t *testing.T) {
	for _, pkg := range load(t, packages.LoadSyntax, "./internal/roles/...", "./passes/...") {
		if strings.HasPrefix(pkg.PkgPath, module+"internal/roles/names") {
			continue
		}
		for _, file := range pkg.Syntax {
			for node := range ast.Preorder(file) {
				if slices.ContainsFunc(inspected(pkg.TypesInfo, node), func(e ast.Expr) bool { return isIdentifier(pkg.TypesInfo, e) }) {
					t.Errorf("%s: an identifier is read outside package names", pkg.Fset.Position(node.Pos()))
				}
			}
		}
	}
}

// inspected returns the operands whose spelling a node looks at.
func inspected(info *types.Info, node ast.Node) []ast.Expr {
	switch node := node.(type) {
	case *ast.BinaryExpr:
		if literal, ok := node.Y.(*ast.BasicLit); ok && node.Op != token.ADD && literal.Value != `""` {
			return []ast.Expr{node.X}
		}
	case *ast.CallExpr:
		if callee := typeutil.StaticCallee(info, node); callee != nil && callee.Pkg() != nil {
			if from := callee.Pkg().Path(); from == "strings" || from == "regexp" {
				return node.Args
			}
		}
	}
	return nil
}

// isIdentifier reports whether e asks package program what the source calls something.
func isIdentifier(info *types.Info, e ast.Expr) bool {
	call, ok := e.(*ast.CallExpr)
	if !ok {
		return false
	}
	callee := typeutil.StaticCallee(info, call)
	if callee == nil || callee.Pkg() == nil || callee.Pkg().Path() != module+"internal/analysis/program" {
		return false
	}
	return slices.Contains([]string{"Name", "Base", "Qualifier", "CalleeName", "String"}, callee.Name())
}

func load(t *testing.T, mode packages.LoadMode, patterns ...string) []*packages.Package {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: mode, Dir: ".."}, patterns...)
	if err != nil || len(pkgs) == 0 {
		t.Fatalf("cannot load the packages: %v", err)
	}
	return pkgs
}

// layers maps the packages that the table names to their rows, counted from the top.
type layers map[string]int

func readLayers(t *testing.T) layers {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| Layer | Packages |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	found, quoted := layers{}, regexp.MustCompile("`([a-z/]+)`")
	for row, line := range strings.Split(table, "\n") {
		for _, name := range quoted.FindAllStringSubmatch(line, -1) {
			found[name[1]] = row
		}
	}
	return found
}

// of returns the row of a package of this module, or of the nearest one above it.
func (l layers) of(importPath string) (row int, ok bool) {
	name, isOwn := strings.CutPrefix(importPath, module)
	for name = strings.TrimPrefix(name, "internal/"); isOwn && name != "."; name = path.Dir(name) {
		if row, ok = l[name]; ok {
			break
		}
	}
	return row, ok
}
