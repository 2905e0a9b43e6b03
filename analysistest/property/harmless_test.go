package property_test

import (
	"fmt"
	"go/ast"
	"go/types"
	"math/rand/v2"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// TestHarmlessEdits checks that edits which have no bearing on a flaw neither remove a finding, make one, nor lower its confidence.
func TestHarmlessEdits(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/originals.txtar")
	if err != nil {
		t.Fatal(err)
	}
	var count tally
	for _, seed := range seeds(200) {
		original, flawed := archive.Files[seed/2%uint64(len(archive.Files))], seed%2 == 1
		var want []string
		if flawed {
			want = []string{original.Name}
		}
		count.add(flawed)

		r := newRand(seed)
		p := render(t, original, flawed, &rewriter{Rand: r, maxLayers: 2})
		for range 1 + r.IntN(4) {
			p = pick(r, addMethods, addFields, addFunctions, addChild, addCaller, misname)(t, r, p)
		}
		findings := lint(t, p)
		isDoubted := slices.ContainsFunc(findings, func(f finding.Finding) bool { return f.Confidence == finding.ConfidenceLow })
		if !slices.Equal(rulesOf(findings), want) || isDoubted {
			disagree(t, seed, fmt.Sprint(want, " with high confidence"), findings, p)
		}
		strict := rulesOf(lintWith(t, p, check.Options{Strict: true}))
		if flawed && !slices.Contains(strict, original.Name) {
			t.Errorf("seed %d: strict checks give only %v\n%s", seed, strict, p)
		}
	}
	count.requireBoth(t)
}

var (
	structType = regexp.MustCompile(`(?m)^type (\w+) struct ?\{`)
	imports    = regexp.MustCompile(`(?m)^(package|import) .*\n`)
)

// edit replaces the declarations of one of the packages of p.
func edit(t *testing.T, p program, index int, change func(declarations string) string) program {
	p = slices.Clone(p)
	p[index] = newSource(t, path.Base(p[index].path), change(imports.ReplaceAllString(p[index].text, "")))
	return p
}

// addMethods makes each struct look like an object with a life of its own.
func addMethods(t *testing.T, r *rand.Rand, p program) program {
	return edit(t, p, 0, func(text string) string {
		method := fmt.Sprint(pick(r, "Close", "Run", "Start", "Stop"), r.Uint32())
		for _, match := range structType.FindAllStringSubmatch(text, -1) {
			text += fmt.Sprintf("\nfunc (*%s) %s() {}\n", match[1], method)
		}
		return text
	})
}

// addFields adds blank fields at the start of each struct.
func addFields(t *testing.T, r *rand.Rand, p program) program {
	return edit(t, p, 0, func(text string) string {
		return structType.ReplaceAllString(text, "${0}\n"+strings.Repeat("_ int\n", 1+r.IntN(30)))
	})
}

func addFunctions(t *testing.T, r *rand.Rand, p program) program {
	return edit(t, p, len(p)-1, func(text string) string {
		for range 1 + r.IntN(300) {
			text += fmt.Sprintf("\nfunc unrelated%d() {}\n", r.Uint64())
		}
		return text
	})
}

var exportedFunc = regexp.MustCompile(`(?m)^func [A-Z].*\{$`)

// addChild runs a helper command at the start of each exported function.
func addChild(t *testing.T, r *rand.Rand, p program) program {
	return edit(t, p, len(p)-1, func(text string) string {
		return exportedFunc.ReplaceAllString(text, fmt.Sprintf("${0}\ndefer exec.Command(%q).Run()", pick(r, "date", "sync", "uptime")))
	})
}

// addCaller lets a constructor call each exported function, with zero values.
func addCaller(t *testing.T, r *rand.Rand, p program) program {
	last := typecheck(t, p)[len(p)-1]
	var calls strings.Builder
	for _, decl := range last.file.Decls {
		fn, ok := decl.(*ast.FuncDecl)
		if !ok || fn.Recv != nil || !fn.Name.IsExported() || strings.HasPrefix(fn.Name.Name, "NewUnrelated") {
			continue
		}
		var args []string
		for param := range last.info.Defs[fn.Name].(*types.Func).Signature().Params().Variables() {
			args = append(args, "*new("+types.TypeString(param.Type(), (*types.Package).Name)+")")
		}
		fmt.Fprintf(&calls, "%s(%s)\n", fn.Name, strings.Join(args, ", "))
	}
	return edit(t, p, len(p)-1, func(text string) string {
		return fmt.Sprintf("%s\nfunc NewUnrelated%d() {\n%s}\n", text, r.Uint32(), &calls)
	})
}

// misname gives locals, parameters and unexported functions names that suggest some other purpose.
func misname(t *testing.T, r *rand.Rand, p program) program {
	meaningless, prefixes := meaninglessNames(), map[string]string{}
	return rename(t, p, func(obj types.Object) string {
		name := meaningless(obj)
		if name == obj.Name() {
			return name
		}
		if prefixes[name] == "" {
			prefixes[name] = pick(r, "open", "cached", "client", "create", "load", "dns", "auth", "route", "close")
		}
		return prefixes[name] + strings.ToUpper(name)
	})
}
