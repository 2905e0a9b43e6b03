package property_test

import (
	"fmt"
	"go/ast"
	"go/format"
	"go/types"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"text/template"

	"golang.org/x/tools/txtar"
)

// TestRewrites checks that rewrites which keep the meaning of a program keep its findings.
func TestRewrites(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/originals.txtar")
	if err != nil {
		t.Fatal(err)
	}
	for _, original := range archive.Files {
		for flawed, want := range map[bool][]string{true: {original.Name}, false: nil} {
			p := render(t, original, flawed, &rewriter{Rand: newRand(0)})
			if got := rulesOf(lint(t, p)); !slices.Equal(got, want) {
				t.Fatalf("before any rewrite: want %v, got %v\n%s", want, got, p)
			}
		}
	}

	var count tally
	for _, seed := range seeds(400) {
		// Seeds take the originals in turn, so that a quick run has every one, flawed and fixed.
		original, flawed := archive.Files[seed/2%uint64(len(archive.Files))], seed%2 == 1
		var want []string
		if flawed {
			want = []string{original.Name}
		}
		count.add(flawed)

		r := newRand(seed)
		rewritten := render(t, original, flawed, &rewriter{Rand: r, maxLayers: 4})
		if r.IntN(2) == 0 {
			rewritten = rename(t, rewritten, meaninglessNames())
		}
		if findings := lint(t, rewritten); !slices.Equal(rulesOf(findings), want) {
			disagree(t, seed, fmt.Sprint(want), findings, rewritten)
		}
	}
	count.requireBoth(t)
}

// render fills in an original, whose types come before a line of dashes and go in a package of their own.
func render(t *testing.T, original txtar.File, flawed bool, w *rewriter) program {
	t.Helper()
	tmpl, err := template.New(original.Name).Funcs(template.FuncMap{"piece": w.piece}).Parse(string(original.Data))
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	if err := tmpl.Execute(&text, struct{ Flawed bool }{flawed}); err != nil {
		t.Fatal(err)
	}
	state, code, _ := strings.Cut(text.String(), "\n----\n")
	return program{newSource(t, "state", state), newSource(t, "util", w.moved), newSource(t, "sandbox", code+w.local)}
}

// A rewriter takes pieces of code out of their functions.
type rewriter struct {
	*rand.Rand
	maxLayers    int
	local, moved string // new declarations, in the same package and in another
	count        int
}

// piece returns code that does what code does, which is an expression of type result or else a statement.
// Its free variables are params.
func (w *rewriter) piece(params, result, code string) string {
	var names []string
	for param := range strings.SplitSeq(params, ",") {
		name, _, _ := strings.Cut(strings.TrimSpace(param), " ")
		names = append(names, name)
	}
	signature, args := "("+params+") "+result, "("+strings.Join(names, ", ")+")"

	for layer := range w.IntN(w.maxLayers + 1) {
		w.count++
		body := bodyOf(code, result)
		function, typ := fmt.Sprint("part", w.count), fmt.Sprint("impl", w.count)
		switch n := w.IntN(7); {
		case n < 2 && layer == 0: // only the first layer needs nothing of its package
			function = fmt.Sprint("Part", w.count)
			w.moved += "\nfunc " + function + signature + body + "\n"
			code = "util." + function + args
		case n < 3:
			w.local += "\nfunc " + function + signature + body + "\n"
			code = function + args
		case n == 3:
			w.local += fmt.Sprintf("\ntype %[1]s struct{}\n\nfunc (%[1]s) %[2]s%[3]s%[4]s\n\nvar via%[5]d interface{ %[2]s%[3]s } = %[1]s{}\n", typ, function, signature, body, w.count)
			code = fmt.Sprintf("via%d.%s%s", w.count, function, args)
		case n == 4:
			w.local += "\nvar " + function + " = func" + signature + body + "\n"
			code = function + args
		case n == 5:
			code = "func() " + result + body + "()"
		default:
			w.local += fmt.Sprintf("\nfunc %s(f func() %s) %[2]s%s\n", function, result, bodyOf("f()", result))
			code = function + "(func() " + result + body + ")"
		}
	}
	return code
}

func bodyOf(code, result string) string {
	if result != "" {
		code = "return " + code
	}
	return " {\n" + code + "\n}"
}

// meaninglessNames returns new names for locals, parameters and unexported functions.
func meaninglessNames() func(types.Object) string {
	names := map[string]string{}
	return func(obj types.Object) string {
		v, isVar := obj.(*types.Var)
		_, isFunc := obj.(*types.Func)
		if obj.Exported() || obj.Name() == "_" || !isFunc && (!isVar || v.IsField()) {
			return obj.Name()
		}
		if names[obj.Name()] == "" {
			names[obj.Name()] = fmt.Sprint("x", len(names))
		}
		return names[obj.Name()]
	}
}

// rename gives new names to the objects that each package declares.
func rename(t *testing.T, p program, nameOf func(types.Object) string) (renamed program) {
	t.Helper()
	for _, c := range typecheck(t, p) {
		for node := range ast.Preorder(c.file) {
			if id, ok := node.(*ast.Ident); ok {
				if obj := c.info.ObjectOf(id); obj != nil && obj.Pkg() == c.pkg {
					id.Name = nameOf(obj)
				}
			}
		}
		var text strings.Builder
		if err := format.Node(&text, fset, c.file); err != nil {
			t.Fatal(err)
		}
		renamed = append(renamed, source{c.pkg.Path(), text.String()})
	}
	return renamed
}
