package directive

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/finding"
)

func TestParse(t *testing.T) {
	for comment, want := range map[string][]Ignore{
		"//policylint:ignore key-env read once":          {{Rule: "key-env", Reason: "read once"}},
		"//policylint:ignore\tkey-env, key-fd  a, b ":    {{Rule: "key-env", Reason: "a, b"}, {Rule: "key-fd", Reason: "a, b"}},
		"//nolint:gosec //policylint:ignore key-env why": {{Rule: "key-env", Reason: "why"}},
		"//policylint:ignore key-env why //nolint:gosec": {{Rule: "key-env", Reason: "why"}},
		"//policylint:ledger":                            nil,
		"//policylint:ignored key-env x":                 nil,
		"// Use //policylint:ignore key-env to do so.":   nil,
		"//\tpolicylint:ignore key-env an example":       nil,
	} {
		if got := parse(comment); !slices.Equal(got, want) {
			t.Errorf("%q: got %+v", comment, got)
		}
	}
}

func TestMalformed(t *testing.T) {
	for comment, want := range map[string]string{
		"//policylint:ignore":                        "needs a rule id and a reason",
		"//policylint:ignore key-env":                "gives no reason",
		"//policylint:ignore key-env --":             "gives no reason",
		"//policylint:ignore key-env key-pid":        "in place of a reason",
		"//policylint:ignore key-env //nolint:gosec": "gives no reason",
		"//policylint:ignore inventory-drift why":    "cannot suppress",
		"//policylint:ignore key-evn why":            `did you mean "key-env"?`,
		"//policylint:ignore bad-directive why":      "cannot suppress",
		"// policylint:ignore key-env why":           "must start with exactly",
		"/* policylint:ignore key-env why it */":     "must start with exactly",
	} {
		if got := parse(comment); len(got) != 1 || !strings.Contains(got[0].Problem, want) {
			t.Errorf("%q: got %+v, want %s", comment, got, want)
		}
	}
}

func TestSuppresses(t *testing.T) {
	const source = "package p\n//line other.y:90\n//policylint:ignore key-env why\nvar a int\n\n//policylint:ignore key-env\nvar b int\n"
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "dir/p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	ignores := Ignores(fset, "app/p", []*ast.File{file})
	for _, test := range []struct {
		rule, pkg, file string
		line            int
		want            bool
	}{
		{"key-env", "app/p", "p.go", 3, true},
		{"key-env", "app/p", "p.go", 4, true},
		{"key-env", "app/p", "p.go", 2, false},
		{"key-env", "app/p", "p.go", 5, false},
		{"key-env", "app/p", "p.go", 7, false},
		{"key-fd", "app/p", "p.go", 4, false},
		{"key-env", "app/q", "p.go", 4, false},
		{"key-env", "app/p", "q.go", 4, false},
	} {
		f := finding.Finding{Rule: test.rule, Pos: ir.Position{Package: test.pkg, File: test.file, Line: test.line}}
		if reasons, _ := Match(ignores, []finding.Finding{f}); (reasons[0] != "") != test.want {
			t.Errorf("%+v: got %q", test, reasons)
		}
	}
}

func TestExtent(t *testing.T) {
	const source = `package p

func f(a, b bool) {
	println(a) //policylint:ignore key-env 4
	//policylint:ignore key-env 8
	// and more
	if a &&
		b {
		//policylint:ignore key-env 11
		go g(a,
			func() {
				println(b)
			})
	}
	//policylint:ignore key-env 16

	println(a)
}`
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "p.go", source, parser.ParseComments)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, i := range Ignores(fset, "p", []*ast.File{file}) {
		got = append(got, fmt.Sprint(i.Last, ": ", i.Reason))
	}
	if want := []string{"4: 4", "8: 8 and more", "11: 11", "16: 16"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(" key-env,key-fd why")
	f.Fuzz(func(t *testing.T, rest string) {
		ignores := parse(prefix + " " + rest)
		if len(ignores) == 0 {
			t.Error("the directive was passed over")
		}
		for _, i := range ignores {
			if i.Problem == "" && (i.Reason == "" || !strings.Contains(rest, i.Rule)) {
				t.Errorf("accepted %+v", i)
			}
		}
	})
}
