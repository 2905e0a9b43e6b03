package driver_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/config/directive"
	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/rule/finding"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// TestArchives covers language features, layouts and broken input. The header of
// an archive sets up the request, and gives each error as "error: PACKAGE TEXT".
func TestArchives(t *testing.T) {
	for _, pattern := range []string{"testdata/*.txtar", "testdata/*/*.txtar"} {
		paths, err := filepath.Glob(pattern)
		if err != nil || len(paths) == 0 {
			t.Fatalf("no archives match %s: %v", pattern, err)
		}
		for _, path := range paths {
			t.Run(strings.TrimSuffix(path[len("testdata/"):], ".txtar"), func(t *testing.T) {
				t.Parallel()
				tree := fixture.Read(t, path)
				result := run(t, driver.Request{
					Dir:      filepath.Join(tree.Dir, strings.Join(tree.Settings("dir"), "")),
					Patterns: tree.Settings("pattern"),
					Tags:     strings.Join(tree.Settings("tags"), ","),
					Tests:    tree.Settings("tests") != nil,
					Env:      tree.Settings("env"),
				})
				tree.Expect(sites(tree, result))
				expectErrors(t, result, tree.Settings("error")...)
				expectTracesInSources(t, result)
				if want := tree.Settings("skipped"); want != nil && !slices.Equal(skipped(result), want) {
					t.Errorf("skipped %q, want %q", skipped(result), want)
				}
			})
		}
	}
}

// expectTracesInSources checks that no step lies in a file that a tool wrote for the build.
func expectTracesInSources(t *testing.T, result *driver.Result) {
	t.Helper()
	for _, f := range result.Findings {
		for _, step := range f.Trace {
			if result.File(f.Path(step.Pos)) == nil {
				t.Errorf("the trace of %s names %s", f.Rule, f.Path(step.Pos))
			}
		}
	}
}

func skipped(result *driver.Result) (files []string) {
	for _, file := range result.Skipped {
		files = append(files, fmt.Sprint(filepath.Base(file.Path), " ", file.Reason))
	}
	return files
}

func TestSettledOnlyIfEveryImporterWasAnalysed(t *testing.T) {
	t.Parallel()
	tree := fixture.Runtime(t)
	settled := func(patterns ...string) bool {
		return run(t, driver.Request{Dir: tree.Dir, Patterns: patterns}).Files[0].Settled
	}
	if !settled("./...") {
		t.Error("the whole module is not settled")
	}
	if settled("./runner") {
		t.Error("a library alone is settled")
	}
	tree.Edit("main.go", "wire.StartAll", "wire.Missing")
	if settled("./...") {
		t.Error("a module whose main is broken is settled")
	}
}

func TestBadConfigGivesNoResult(t *testing.T) {
	t.Parallel()
	tree := fixture.Runtime(t)
	tree.Write(".policylint.yml", "stirct: true\n")
	if _, err := driver.Run(t.Context(), driver.Request{Dir: tree.Dir}); err == nil || !strings.Contains(err.Error(), "stirct") {
		t.Errorf("got error %v, want one that names the key", err)
	}
}

func run(t *testing.T, req driver.Request) *driver.Result {
	t.Helper()
	req.Env = append(req.Env, "GOPROXY=off")
	result, err := driver.Run(t.Context(), req)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// sites returns the findings that are neither disabled nor suppressed.
func sites(tree *fixture.Tree, result *driver.Result) (sites []string) {
	for _, f := range result.Findings {
		reasons, _ := directive.Match(f.File.Ignores, []finding.Finding{f.Finding})
		if reasons[0] == "" && !f.File.Config.Disabled(f.Rule) {
			sites = append(sites, tree.Site(f.File.Path, f.Pos.Line, f.Rule))
		}
	}
	return sites
}

// expectErrors takes each wanted error as a package, a space and a part of the message.
func expectErrors(t *testing.T, result *driver.Result, wanted ...string) {
	t.Helper()
	rest := slices.Clone(result.Errors)
	for _, want := range wanted {
		pkg, text, _ := strings.Cut(want, " ")
		i := slices.IndexFunc(rest, func(e driver.Error) bool { return e.Package == pkg && strings.Contains(e.Message, text) })
		if i < 0 {
			t.Errorf("no error for %s says %q", pkg, text)
			continue
		}
		rest = slices.Delete(rest, i, i+1)
	}
	for _, e := range rest {
		t.Errorf("unexpected error for %s: %s", e.Package, e.Message)
	}
}

func TestRuleRunsIfAnyModuleOfAProgramWantsIt(t *testing.T) {
	t.Parallel()
	tree := fixture.Runtime(t)
	tree.Write("go.work", "go 1.24\n\nuse (\n\t.\n\t./gate\n)\n")
	tree.Write("gate/go.mod", "module example.com/app/gate\n\ngo 1.24\n")
	tree.Write(".policylint.yml", "disable: [mutablekey]\n")
	tree.Write("gate/.policylint.yml", "disable: [mutablekey]\n")
	request := driver.Request{Dir: tree.Dir, CacheDir: t.TempDir()}
	if got, want := sites(tree, run(t, request)), []string{"runner/runner.go:10 policy-shared"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	tree.Write("gate/.policylint.yml", "disable: []\n")
	tree.Expect(sites(tree, run(t, request)))
}
