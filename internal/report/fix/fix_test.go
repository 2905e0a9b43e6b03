package fix

import (
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/finding"
)

// fixed applies f at each ‸ in marked.
func fixed(marked string, f finding.Fix) (string, error) {
	source := []byte(strings.ReplaceAll(marked, "‸", ""))
	var all []Edit
	for i, line := range strings.Split(marked, "\n") {
		if column := strings.Index(line, "‸"); column >= 0 {
			f.At = ir.Position{File: "p.go", Line: i + 1, Column: column + 1}
			edits, err := Edits(f, source)
			if err != nil {
				return "", err
			}
			all = append(all, edits...)
		}
	}
	result, err := Apply(source, all)
	return string(result), err
}

var (
	cloneSlice = finding.Fix{Kind: finding.CloneSlice}
	cloneMap   = finding.Fix{Kind: finding.CloneMap}
	addFlag    = finding.Fix{Kind: finding.AddFlag, Operand: 1, Flag: "O_SYNC"}
)

func TestFixesCompile(t *testing.T) {
	fset := token.NewFileSet()
	checker := types.Config{Importer: importer.ForCompiler(fset, "gc", nil)}
	for _, test := range []struct {
		name       string
		fix        finding.Fix
		from, want string
	}{
		{"no imports", cloneSlice,
			"package p // c\n\nfunc f(s []int) []int { ‸return s }\n",
			"package p // c\n\nimport \"slices\"\n\nfunc f(s []int) []int { return slices.Clone(s) }\n"},
		{"one import for two fixes", cloneMap,
			"package p\n\nimport (\n\t_ \"io\" // c\n\t_ \"os\"\n)\n\nfunc f(m map[int]int) map[int]int {\n\tf‸(m)\n\t‸return m\n}\n",
			"package p\n\nimport (\n\t_ \"io\" // c\n\t\"maps\"\n\t_ \"os\"\n)\n\nfunc f(m map[int]int) map[int]int {\n\tf(maps.Clone(m))\n\treturn maps.Clone(m)\n}\n"},
		{"single import", cloneSlice,
			"package p\n\nimport \"os\"\n\nfunc f() []string { ‸return os.Environ() }\n",
			"package p\n\nimport (\n\t\"os\"\n\t\"slices\"\n)\n\nfunc f() []string { return slices.Clone(os.Environ()) }\n"},
		{"renamed import", cloneSlice,
			"package p\nimport sl \"slices\"\nfunc f(s ...int) { sl.Sort(s); f‸(s...) }",
			"package p\nimport sl \"slices\"\nfunc f(s ...int) { sl.Sort(s); f(sl.Clone(s)...) }"},
		{"shadowed name", cloneMap,
			"package p\nfunc f(maps map[int]int) { f‸(maps) }",
			"package p\n\nimport stdmaps \"maps\"\nfunc f(maps map[int]int) { f(stdmaps.Clone(maps)) }"},
		{"CRLF and byte order mark", cloneSlice,
			"\ufeffpackage p\r\n\r\nfunc f(s []int) { f‸(s) }\r\n",
			"\ufeffpackage p\r\n\r\nimport \"slices\"\r\n\r\nfunc f(s []int) { f(slices.Clone(s)) }\r\n"},
		{"flag", addFlag,
			"package p\nimport sys \"os\"\nvar _, _ = sys.OpenFile‸(\"\", sys.O_RDWR, 0)\nvar _, _ = sys.OpenFile‸(\"\", 0, 0)",
			"package p\nimport sys \"os\"\nvar _, _ = sys.OpenFile(\"\", sys.O_RDWR|sys.O_SYNC, 0)\nvar _, _ = sys.OpenFile(\"\", sys.O_SYNC, 0)"},
	} {
		got, err := fixed(test.from, test.fix)
		if err != nil || got != test.want {
			t.Errorf("%s: got %q, %v", test.name, got, err)
			continue
		}
		file, err := parser.ParseFile(fset, "p.go", got, 0)
		if err == nil {
			_, err = checker.Check("p", fset, []*ast.File{file}, nil)
		}
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
		}
	}
}

func TestUncertainFixesAreRefused(t *testing.T) {
	for source, fix := range map[string]finding.Fix{
		"func f() (s []int) { ‸return }":          cloneSlice,
		"func f() ([]int, int) { ‸return f() }":   cloneSlice,
		"func f() { g‸(two()) }":                  cloneSlice,
		"func f(s []int) { ‸f(s) }":               cloneSlice,
		"func f() { open‸(name, 0) }":             addFlag,
		"func f(dir Dir) { dir.Open‸(name, 0) }":  addFlag,
		"func f() { otherFile.Open‸(name, 0) }":   addFlag,
		"func f(s []int) { f‸(s) } syntax error ": cloneSlice,
	} {
		if got, err := fixed("package p\n"+source, fix); err == nil {
			t.Errorf("%s: got %q", source, got)
		}
	}
}
