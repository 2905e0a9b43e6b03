// Package property_test compares the passes with independent oracles on generated programs.
//
// Each sample comes from a seed of its own, so a failure can be run again alone:
//
//	go test ./analysistest/property -run Paths -seed 17 -samples 1
//	go test ./analysistest/property -samples 5000
package property_test

import (
	"cmp"
	"flag"
	"fmt"
	"go/ast"
	"go/format"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"maps"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/suite"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/ir/lower"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

var (
	firstSeed = flag.Uint64("seed", 1, "seed of the first sample")
	samples   = flag.Uint64("samples", 0, "samples for each property (0 means a quick run)")
)

// seeds returns the seeds to try, which are quick in number unless a flag says otherwise.
func seeds(quick uint64) (list []uint64) {
	for i := range cmp.Or(*samples, quick) {
		list = append(list, *firstSeed+i)
	}
	return list
}

func newRand(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

// A tally counts the verdicts of the oracle, so that a one-sided generator cannot pass.
type tally struct{ flawed, clean int }

func (c *tally) add(flawed bool) {
	if flawed {
		c.flawed++
	} else {
		c.clean++
	}
}

func (c *tally) requireBoth(t *testing.T) {
	t.Helper()
	t.Logf("%d flawed and %d clean samples", c.flawed, c.clean)
	if isReplay := *samples == 1; !isReplay && (c.flawed == 0 || c.clean == 0) {
		t.Error("want both flawed and clean samples")
	}
}

const module = "example.com/sample"

// A source is a package of one file.
type source struct{ path, text string }

// A program lists its packages, dependencies first.
type program []source

func (p program) String() string {
	var b strings.Builder
	for _, s := range p {
		fmt.Fprintf(&b, "-- %s --\n%s", s.path, s.text)
	}
	return b.String()
}

var (
	importable = []string{
		"context", "errors", "fmt", "log", "maps", "net", "os", "os/exec", "slices", "strings", "sync", "syscall",
		module + "/state", module + "/util",
	}
	qualifier = regexp.MustCompile(`\b([a-z]+)\.[A-Z]`)
)

// newSource formats declarations as the package in dir, with the imports that they need.
func newSource(t *testing.T, dir, declarations string) source {
	t.Helper()
	used := map[string]bool{}
	for _, match := range qualifier.FindAllStringSubmatch(declarations, -1) {
		used[match[1]] = true
	}
	text := "package " + path.Base(dir) + "\n"
	for _, imported := range importable {
		if used[path.Base(imported)] {
			text += fmt.Sprintf("import %q\n", imported)
		}
	}
	formatted, err := format.Source([]byte(text + declarations))
	if err != nil {
		t.Fatalf("generated code does not parse: %v\n%s", err, text+declarations)
	}
	return source{module + "/" + dir, string(formatted)}
}

var (
	fset     = token.NewFileSet()
	standard = importer.ForCompiler(fset, "gc", nil)
)

// firstParty imports the packages of a program, and else the standard library.
type firstParty map[string]*types.Package

func (known firstParty) Import(path string) (*types.Package, error) {
	if pkg := known[path]; pkg != nil {
		return pkg, nil
	}
	return standard.Import(path)
}

type checked struct {
	file *ast.File
	pkg  *types.Package
	info *types.Info
}

func typecheck(t *testing.T, p program) (list []checked) {
	t.Helper()
	known := firstParty{}
	for _, s := range p {
		file, err := parser.ParseFile(fset, path.Base(s.path)+".go", s.text, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			t.Fatalf("generated code does not parse: %v\n%s", err, p)
		}
		info := &types.Info{
			Types:        map[ast.Expr]types.TypeAndValue{},
			Instances:    map[*ast.Ident]types.Instance{},
			Defs:         map[*ast.Ident]types.Object{},
			Uses:         map[*ast.Ident]types.Object{},
			Implicits:    map[ast.Node]types.Object{},
			Selections:   map[*ast.SelectorExpr]*types.Selection{},
			Scopes:       map[ast.Node]*types.Scope{},
			FileVersions: map[*ast.File]string{},
		}
		pkg, err := (&types.Config{Importer: known}).Check(s.path, fset, []*ast.File{file}, info)
		if err != nil {
			t.Fatalf("generated code does not compile: %v\n%s", err, p)
		}
		known[s.path], list = pkg, append(list, checked{file, pkg, info})
	}
	return list
}

// lint runs all three passes.
func lint(t *testing.T, p program) []finding.Finding {
	t.Helper()
	return lintWith(t, p, check.Options{})
}

func lintWith(t *testing.T, p program, options check.Options) []finding.Finding {
	t.Helper()
	var pkgs []*ir.Package
	for _, c := range typecheck(t, p) {
		pkg, err := lower.Package(fset, []*ast.File{c.file}, c.pkg, c.info)
		if err != nil {
			t.Fatalf("%v\n%s", err, p)
		}
		pkgs = append(pkgs, pkg)
	}
	verdict, err := analyzer.Check(suite.Analyzers(), pkgs, options)
	if err != nil {
		t.Fatalf("%v\n%s", err, p)
	}
	return verdict.Findings
}

// rulesOf returns the rule of each finding, sorted.
func rulesOf(findings []finding.Finding) (rules []string) {
	for _, f := range findings {
		rules = append(rules, f.Rule)
	}
	slices.Sort(rules)
	return rules
}

// disagree fails the test with all that is needed to study a sample.
func disagree(t *testing.T, seed uint64, want string, findings []finding.Finding, p program) {
	t.Helper()
	var got strings.Builder
	for _, f := range findings {
		fmt.Fprintf(&got, "%s:%d: %s (%s)\n", f.Pos.File, f.Pos.Line, f.Message, f.Rule)
	}
	t.Errorf("seed %d: want %s, got %v\n%s%s", seed, want, rulesOf(findings), &got, p)
}

// agrees reports whether there are findings exactly if some rule is broken, and only of broken rules.
func agrees(findings []finding.Finding, broken map[string]bool) bool {
	return len(findings) > 0 == (len(broken) > 0) && !slices.ContainsFunc(findings, func(f finding.Finding) bool { return !broken[f.Rule] })
}

func describe(broken map[string]bool) string {
	return cmp.Or(strings.Join(slices.Sorted(maps.Keys(broken)), " or "), "nothing")
}
