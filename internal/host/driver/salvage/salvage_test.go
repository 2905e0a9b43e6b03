package salvage_test

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/host/analyzer"
	"github.com/policylint/policylint/internal/host/driver/salvage"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/ir/lower"
)

type noImports struct{}

func (noImports) Import(string) (*types.Package, error) { return nil, errors.New("absent") }

// mend checks declarations that may use the missing package lib.
func mend(t *testing.T, decls string) (*salvage.Package, []salvage.Cause) {
	t.Helper()
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", "package p\nimport \"lib\"\n"+decls, 0)
	if err != nil {
		t.Fatal(err)
	}
	p := &salvage.Package{Fset: fset, Files: []*ast.File{file}}
	p.Info = analyzer.NewInfo(p.Files)
	var errs []types.Error
	checker := types.Config{Importer: noImports{}, Error: func(err error) { errs = append(errs, err.(types.Error)) }}
	p.Types, _ = checker.Check("p", fset, p.Files, p.Info)
	return p, p.Mend(errs)
}

func TestOperationsBecomeCalls(t *testing.T) {
	const prelude = `
type S struct { *lib.Base; lib lib.T; list []string }
func known(lib.T, ...lib.T) {}
func fails() (int, error) { return 0, nil }
func generic[T any](T) bool { return true }
`
	for body, want := range map[string]string{
		`return lib.F(s, 1, nil)`:                                                                 "missing/lib F",
		`x, err := lib.F(); _, err = fails(); x.M(); return err`:                                  "missing M",
		`s.Promoted(); s.lib.Field, s.lib[1] = e, 2; s.lib.N++; return e`:                         "missing Promoted",
		`s.list = append(s.list, lib.V); return e`:                                                "builtin append",
		`for k, v := range lib.V { known(k, v, e) }; return e`:                                    "p known",
		`select { case v, ok := <-lib.C: known(v, ok); case lib.C <- e: }; return e`:              "missing/lib C",
		`x := lib.V; c := make(chan error); select { case x = <-c: }; return x`:                   "missing/lib V",
		`switch v := lib.V.(type) { case lib.T, nil: return v; case error: return v }; return e`:  "missing/lib V",
		`if v, ok := e.(lib.T); ok && !v.B || v > 1 { return &lib.E{A: []lib.T{{1}}} }; return e`: "missing/lib E",
		`defer lib.F(func() error { return e }); go s.lib(); panic(lib.V)`:                        "missing/lib F",
		`generic(lib.V); return e`:                                                                "p generic",
		`const c int = lib.C; known(c); return e`:                                                 "missing/p c",
		`known([]int{lib.C: 1}, lib.T(e)); return e`:                                              "missing/lib T",
		`type N struct{}; _ = lib.V.(N); var _ error = s; return e`:                               "missing/lib V",
	} {
		p, causes := mend(t, prelude+"func f(s *S, e error) error { "+body+" }")
		if len(causes) > 0 || len(p.Gaps) != 1 || p.Gaps[0].Skipped {
			t.Errorf("%s: causes %v, gaps %v", body, causes, p.Gaps)
		}
		lowered, err := lower.Package(p.Fset, p.Files, p.Types, p.Info)
		if err != nil {
			t.Errorf("%s: %v", body, err)
		} else if !slices.ContainsFunc(instructions(lowered, "p f"), func(in ir.Instr) bool { return in.Op == ir.Call && lowered.Strings[in.Text] == want }) {
			t.Errorf("%s: no call of %s", body, want)
		}
	}
}

func instructions(p *ir.Package, symbol string) []ir.Instr {
	for _, fn := range p.Funcs {
		if p.Strings[fn.Symbol] == symbol {
			return fn.Instrs
		}
	}
	return nil
}

// A boxed value is never nil, which would make the code after a check of the error look dead.
func TestUnknownErrorMayBeNil(t *testing.T) {
	p, _ := mend(t, "func f() error { return lib.F() }")
	lowered, err := lower.Package(p.Fset, p.Files, p.Types, p.Info)
	if err != nil {
		t.Fatal(err)
	}
	var got []ir.Op
	for _, in := range instructions(lowered, "p f") {
		got = append(got, in.Op)
	}
	if want := []ir.Op{ir.Call, ir.Copy, ir.Return}; !slices.Equal(got, want) {
		t.Errorf("got the ops %v, want %v", got, want)
	}
}

func TestBuildSkipsOnlyWhatFails(t *testing.T) {
	p, _ := mend(t, "func a() {}\nfunc bad() {}\nfunc c() {}\nfunc d() {}\nfunc worse() {}")
	var built []string
	err := p.Build(func() error {
		built = nil
		for _, decl := range p.Files[0].Decls {
			if fn, ok := decl.(*ast.FuncDecl); ok && fn.Body != nil {
				if len(fn.Name.Name) > 1 {
					return errors.New("crash")
				}
				built = append(built, fn.Name.Name)
			}
		}
		return nil
	})
	if err == nil || !slices.Equal(built, []string{"a", "c", "d"}) || len(p.Gaps) != 2 {
		t.Errorf("got %v, built %v, gaps %v", err, built, p.Gaps)
	}
}
