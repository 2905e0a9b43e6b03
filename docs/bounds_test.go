package docs

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// boundRow matches the last two cells of a row such as "| ... | 7; 4 | `pkg.a`, `pkg.b` |".
var boundRow = regexp.MustCompile("(?m)\\| ([0-9][0-9,; ]*) \\| `(.*)` \\|$")

// TestBoundsAreThoseOfTheCode holds the tables of bounds in architecture.md to the constants.
func TestBoundsAreThoseOfTheCode(t *testing.T) {
	page, err := os.ReadFile("architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	rows := boundRow.FindAllStringSubmatch(string(page), -1)
	if len(rows) == 0 {
		t.Fatal("the page lists no bounds")
	}
	constants := literalConstants(t, "../internal", "../passes")
	for _, row := range rows {
		var sizes []string
		for name := range strings.SplitSeq(row[2], "`, `") {
			sizes = append(sizes, strings.ReplaceAll(constants[name], "_", ""))
		}
		if got, want := strings.ReplaceAll(row[1], ",", ""), strings.Join(sizes, "; "); got != want {
			t.Errorf("`%s`: the page says %q, and the code %q", row[2], got, want)
		}
	}
}

// literalConstants returns the literal of each constant that has one, by "package.name".
func literalConstants(t *testing.T, dirs ...string) map[string]string {
	t.Helper()
	constants := map[string]string{}
	read := func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "testdata":
			return fs.SkipDir
		case filepath.Ext(path) != ".go":
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			spec, ok := node.(*ast.ValueSpec)
			if !ok {
				continue
			}
			for i, value := range spec.Values {
				if literal, ok := value.(*ast.BasicLit); ok {
					constants[file.Name.Name+"."+spec.Names[i].Name] = literal.Value
				}
			}
		}
		return nil
	}
	for _, dir := range dirs {
		if err := filepath.WalkDir(dir, read); err != nil {
			t.Fatal(err)
		}
	}
	return constants
}
