package outline

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var samples = []struct{ src, want string }{
	{"func f() int { return 1 }", "func f() int {}"},
	{"// Doc.\n\n/* more */ func f() {\n\tg() // }\n}\n", "func f() {}\n"},
	{"func f() { _, _, _ = \"}\\\"\", '}', `}\\` /* } */ }", "func f() {}"},
	{"func f() struct{ x int } { panic(0) }", "func f() struct{ x int } {}"},
	{"func (T) f(interface{ m() }) func() { return nil }", "func (T) f(interface{ m() }) func() {}"},
	{"func f[T interface{ ~int }](\n\tx T,\n) { x++ }", "func f[T interface{ ~int }](\nx T,\n) {}"},
	{"func asm()\nvar v = T{1}", "func asm()\nvar v = T{1}"},
	{"func asm(); var v = T{1}; func f() { g() }", "func asm(); var v = T{1}; func f() {}"},
	{"var v = [...]func(){f, g}", "var v = [...]func(){f, g}"},
	{"var v =\n\tfunc() { g() }", "var v =\nfunc() { g() }"},
}

func TestOf(t *testing.T) {
	const clause = "package p\n"
	for _, s := range samples {
		if got := string(Of([]byte(clause + s.src))); got != clause+s.want {
			t.Errorf("Of(%q) = %q, want %q", s.src, got[len(clause):], s.want)
		}
	}
}

func TestOfKeepsTheDeclarationsOfRealCode(t *testing.T) {
	for _, pkg := range []string{"go/types", "slices", "reflect"} {
		paths, err := filepath.Glob(filepath.Join(build.Default.GOROOT, "src", pkg, "*.go"))
		if err != nil || len(paths) == 0 {
			t.Fatalf("no source for %s: %v", pkg, err)
		}
		for _, path := range paths {
			src, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			expectSameDeclarations(t, src)
		}
	}
}

func FuzzOf(f *testing.F) {
	for _, s := range samples {
		f.Add([]byte("package p\n" + s.src))
	}
	f.Fuzz(expectSameDeclarations)
}

func expectSameDeclarations(t *testing.T, src []byte) {
	short := Of(src)
	want, err := declarations(src)
	if err != nil {
		return // it is enough that Of ends
	}
	if got, err := declarations(short); err != nil || got != want {
		t.Errorf("the outline declares something else (%v):\n%.2000s", err, short)
	}
}

// declarations spells out the syntax tree of src, but for function bodies.
func declarations(src []byte) (string, error) {
	file, err := parser.ParseFile(token.NewFileSet(), "", src, parser.SkipObjectResolution)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	ast.Inspect(file, func(n ast.Node) bool {
		fmt.Fprintf(&b, "%T ", n)
		switch n := n.(type) {
		case *ast.Ident:
			b.WriteString(n.Name)
		case *ast.BasicLit:
			b.WriteString(n.Value)
		case *ast.BlockStmt:
			return false
		}
		return true
	})
	return b.String(), nil
}

// BenchmarkOf shows why the package does not use go/scanner: scanning alone costs several times the whole outline.
func BenchmarkOf(b *testing.B) {
	src, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "src", "net", "http", "server.go"))
	if err != nil {
		b.Fatal(err)
	}
	b.Run("outline", func(b *testing.B) {
		for b.Loop() {
			Of(src)
		}
	})
	b.Run("scanner", func(b *testing.B) {
		for b.Loop() {
			var s scanner.Scanner
			s.Init(token.NewFileSet().AddFile("", -1, len(src)), src, nil, 0)
			for kind := token.ILLEGAL; kind != token.EOF; {
				_, kind, _ = s.Scan()
			}
		}
	})
}
