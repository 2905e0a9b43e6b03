// Package programtest links Go source into a program, for the tests of the analysis.
package programtest

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/ir/lower"
	"github.com/policylint/policylint/internal/model"
)

// A Fixture is a program together with what it was made from.
type Fixture struct {
	*program.Program
	Sources []*packages.Package // dependencies first
	Lowered []*ir.Package

	wants map[line]string
}

type line struct {
	pkg, file string
	number    int
}

// Load links the packages that match a pattern, and resolves their calls.
func Load(t testing.TB, pattern string) *Fixture {
	t.Helper()
	f := Link(t, pattern)
	pointsto.Analyze(f.Program)
	return f
}

// Link links the packages that match a pattern. What else they import counts as libraries.
func Link(t testing.TB, pattern string) *Fixture {
	t.Helper()
	pkgs, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, pattern)
	if err != nil || len(pkgs) == 0 || packages.PrintErrors(pkgs) > 0 {
		t.Fatalf("cannot load %s: %v", pattern, err)
	}
	f := &Fixture{wants: map[line]string{}}
	for pkg := range packages.Postorder(pkgs) {
		if len(pkg.Syntax) == 0 {
			continue
		}
		lowered, err := lower.Package(pkg.Fset, pkg.Syntax, pkg.Types, pkg.TypesInfo)
		if err != nil {
			t.Fatal(err)
		}
		f.Sources, f.Lowered = append(f.Sources, pkg), append(f.Lowered, lowered)
		f.readWants(pkg)
	}
	f.Program = program.Link(f.Lowered, model.Builtin(), program.Extent{})
	return f
}

func (f *Fixture) readWants(pkg *packages.Package) {
	for _, file := range pkg.Syntax {
		for _, group := range file.Comments {
			if want, ok := strings.CutPrefix(group.List[0].Text, "// want "); ok {
				at := pkg.Fset.Position(group.Pos())
				f.wants[line{pkg.PkgPath, filepath.Base(at.Filename), at.Line}] = want
			}
		}
	}
}

// Expect checks that describe gives, for each call of the function named probe,
// the text of the "// want" comment on the call's line.
func (f *Fixture) Expect(t *testing.T, probe string, describe func(call *program.Value) string) {
	t.Helper()
	calls := f.Func(t, probe).Callers
	if len(calls) == 0 {
		t.Fatalf("nothing calls %s", probe)
	}
	for _, call := range calls {
		if got, want := describe(call), f.Want(call.Pos()); got != want {
			t.Errorf("%s:%d: got %q, want %q", call.Pos().File, call.Pos().Line, got, want)
		}
	}
}

// ExpectAt checks that got has just the lines with a "// want" comment, each with the text of that.
func (f *Fixture) ExpectAt(t *testing.T, got map[ir.Position]string) {
	t.Helper()
	missing := maps.Clone(f.wants)
	for at, text := range got {
		if want := f.Want(at); text != want {
			t.Errorf("%s:%d: got %q, want %q", at.File, at.Line, text, want)
		}
		delete(missing, line{at.Package, at.File, at.Line})
	}
	for at, want := range missing {
		t.Errorf("%s:%d: got nothing, want %q", at.file, at.number, want)
	}
}

// Want returns the text of the "// want" comment on a line, or "".
func (f *Fixture) Want(at ir.Position) string {
	return f.wants[line{at.Package, at.File, at.Line}]
}

// Func returns the function called name, such as "F" or "T.M".
func (f *Fixture) Func(t testing.TB, name string) *program.Func {
	t.Helper()
	i := slices.IndexFunc(f.Funcs, func(fn *program.Func) bool { return fn.Symbol.Name == name })
	if i < 0 {
		t.Fatalf("there is no function %s", name)
	}
	return f.Funcs[i]
}

// List spells a set of words for a want comment.
func List(words []string) string {
	if len(words) == 0 {
		return "none"
	}
	return strings.Join(slices.Compact(slices.Sorted(slices.Values(words))), ", ")
}
