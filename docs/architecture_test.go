package docs

import (
	"os"
	"path"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

const module = "github.com/policylint/policylint/"

// TestImportsPointOneWay holds the code to the table of layers in architecture.md.
func TestImportsPointOneWay(t *testing.T) {
	layers := readLayers(t)
	config := &packages.Config{Mode: packages.NeedName | packages.NeedImports, Dir: ".."}
	pkgs, err := packages.Load(config, "./cmd/...", "./internal/...", "./passes/...", "./plugin/...", "./docs/rules")
	if err != nil || len(pkgs) == 0 {
		t.Fatalf("cannot list the packages: %v", err)
	}
	for _, pkg := range pkgs {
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
