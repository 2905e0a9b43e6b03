package driver_test

import (
	"context"
	"encoding/json"
	"errors"
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// A cached is the fixture runtime together with a cache folder.
type cached struct {
	*fixture.Tree
	t     *testing.T
	cache string
}

func newCached(t *testing.T) cached { return cached{fixture.Runtime(t), t, t.TempDir()} }

// lint checks that a run with the cache gives the wanted findings, and just the
// result of a run without one. It returns how many packages had to be lowered.
func (c cached) lint(errs ...string) (lowered int) {
	c.t.Helper()
	result := run(c.t, driver.Request{Dir: c.Dir, CacheDir: c.cache, Progress: func(stage string, _, total int) {
		if stage == "loading" {
			lowered = total
		}
	}})
	c.Expect(sites(c.Tree, result))
	expectErrors(c.t, result, errs...)
	if got, want := dump(c.t, result), dump(c.t, run(c.t, driver.Request{Dir: c.Dir})); got != want {
		c.t.Errorf("with the cache:\n%s\nwithout:\n%s", got, want)
	}
	return lowered
}

func (c cached) expectLowered(want int) {
	c.t.Helper()
	if got := c.lint(); got != want {
		c.t.Errorf("lowered %d packages, want %d", got, want)
	}
}

// walk calls f for the cache folder and all that is in it.
func (c cached) walk(f func(path string, entry fs.DirEntry) error) {
	c.t.Helper()
	err := filepath.WalkDir(c.cache, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return f(path, entry)
	})
	if err != nil {
		c.t.Fatal(err)
	}
}

func dump(t *testing.T, result *driver.Result) string {
	t.Helper()
	data, err := json.Marshal(result)
	if err != nil {
		t.Error(err)
	}
	return strings.ReplaceAll(string(data), "[]", "null")
}

func TestCacheFollowsEdits(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	c.expectLowered(6)
	c.expectLowered(0)

	// An edit to a body changes what the importers' code means, but not their IR.
	c.Edit("runner/runner.go", " // want policy-shared", "")
	c.expectLoweredAfter("rules/rules.go", "return r.Hosts", "return nil", 2)
	c.Edit("runner/runner.go", "r.View())", "r.View()) // want policy-shared")
	c.expectLoweredAfter("rules/rules.go", "return nil", "return (r.Hosts)", 1)

	c.expectLoweredAfter("rules/rules.go", "type Rules struct {", "type Rules struct {\n\tName string", 5)
}

func (c cached) expectLoweredAfter(name, old, replacement string, want int) {
	c.t.Helper()
	c.Edit(name, old, replacement)
	c.expectLowered(want)
}

func TestCacheDoesNotCoverForABrokenImport(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	c.lint()
	c.Edit("runner/runner.go", "r.View()) // want policy-shared", "missing)")
	c.lint("example.com/app/runner undefined: missing")
}

func TestCacheKeepsErrors(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	c.Write("rules/extra.go", "package rules\n\nfunc Extra() Generated { return generated() }\n")
	c.expectCachedWith("example.com/app/rules undefined: Generated")

	c.Write("rules/extra.go", "package rules\n\nimport _ \"example.com/dep\"\n")
	c.Edit("go.mod", "go 1.24", "go 1.24\nrequire example.com/dep v1.0.0\nreplace example.com/dep => ./_dep")
	c.Write("_dep/go.mod", "module example.com/dep\n")
	c.Write("_dep/dep.go", "package dep\n\ntype ID Generated\n")
	c.expectCachedWith("example.com/dep undefined: Generated")

	// The declarations are the same, but a syntax error costs the function its code.
	c.Write("rules/extra.go", "package rules\n\nfunc Extra() { if }\n")
	c.expectCachedWith("example.com/app/rules extra.go:3")
	c.Write("rules/extra.go", "package rules\n\nfunc Extra() {}\n")
	c.lint()
}

// expectCachedWith checks that two runs give the errors, and that the second lowers nothing.
func (c cached) expectCachedWith(errs ...string) {
	c.t.Helper()
	c.lint(errs...)
	if got := c.lint(errs...); got != 0 {
		c.t.Errorf("lowered %d packages again", got)
	}
}

func TestCacheTriesCgoAgain(t *testing.T) {
	t.Parallel()
	if !build.Default.CgoEnabled {
		t.Skip("needs cgo")
	}
	c := newCached(t)
	c.Write("rules/extra.go", "package rules\n\n// #cgo CFLAGS: -I${SRCDIR}/../include\n// #include <late.h>\nimport \"C\"\n\nvar _ C.late\n")
	c.expectCachedWith("example.com/app/rules late.h")
	c.Write("include/late.h", "typedef int late;\n")
	c.lint()
}

func TestCacheFollowsALocalDependency(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	c.Edit("go.mod", "go 1.24", "go 1.24\nrequire example.com/dep v1.0.0\nreplace example.com/dep => ./_dep")
	c.Write("_dep/go.mod", "module example.com/dep\n")
	c.Write("_dep/dep.go", "package dep\n\nconst Limit = 1\n")
	c.Write("limit/limit.go", "package limit\n\nimport \"example.com/dep\"\n\nvar Limit int = dep.Limit\n")
	c.lint()
	c.Edit("_dep/dep.go", "1", `"one"`)
	c.lint("example.com/app/limit cannot use dep.Limit")
}

func TestCacheFollowsTheConfig(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	c.Edit("runner/runner.go", "type Tool ", "type Job ")
	c.Edit("runner/runner.go", "tool Tool", "tool Job")
	c.Edit("wire/wire.go", "runner.Tool", "runner.Job")
	c.Edit("runner/runner.go", "// want policy-shared", "// no tool")
	c.lint()
	c.Write(".policylint.yml", "roles:\n  tool: [example.com/app/runner.Job]\n")
	c.expectLoweredAfter("runner/runner.go", "// no tool", "// want policy-shared", 1)
}

func TestCacheIsSharedByCheckouts(t *testing.T) {
	t.Parallel()
	first := newCached(t)
	first.lint()
	cached{fixture.Runtime(t), t, first.cache}.expectLowered(0)
}

func TestCacheDamaged(t *testing.T) {
	damages := map[string]func([]byte) []byte{
		"emptied":   func([]byte) []byte { return nil },
		"truncated": func(data []byte) []byte { return data[:len(data)/2] },
		"one bit":   func(data []byte) []byte { data[len(data)/2] ^= 1; return data },
	}
	for name, damage := range damages {
		for _, kind := range []string{"-a", "-d"} { // index entries and data
			t.Run(name+kind, func(t *testing.T) {
				t.Parallel()
				c := newCached(t)
				c.lint()
				c.walk(func(path string, _ fs.DirEntry) error {
					if !strings.HasSuffix(path, kind) {
						return nil
					}
					data, err := os.ReadFile(path)
					return errors.Join(err, os.WriteFile(path, damage(data), 0o666))
				})
				c.expectLowered(6)
				c.expectLowered(0)
			})
		}
	}
}

func TestCacheReadOnly(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	c.lint()
	c.walk(func(path string, _ fs.DirEntry) error { return os.Chmod(path, 0o555) })
	defer c.walk(func(path string, _ fs.DirEntry) error { return os.Chmod(path, 0o755) })
	c.expectLoweredAfter("gate/gate.go", "g.Hosts[pid][host] // want key-pid", "false", 1)

	// Permissions do not stop root, but a file in place of the folder does.
	cached{c.Tree, t, filepath.Join(c.Dir, "go.mod")}.expectLowered(6)
}

func TestCacheConcurrentRuns(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	want := dump(t, run(t, driver.Request{Dir: c.Dir}))
	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() {
			result, err := driver.Run(t.Context(), driver.Request{Dir: c.Dir, CacheDir: c.cache})
			if got := dump(t, result); err != nil || got != want {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
			}
		})
	}
	wg.Wait()
	c.expectLowered(0)
}

func TestCacheSurvivesAnInterrupt(t *testing.T) {
	for _, at := range []string{"listing", "loading", "checking"} {
		t.Run(at, func(t *testing.T) {
			t.Parallel()
			c := newCached(t)
			ctx, interrupt := context.WithCancel(t.Context())
			defer interrupt()
			result, err := driver.Run(ctx, driver.Request{Dir: c.Dir, CacheDir: c.cache, Progress: func(stage string, done, total int) {
				if stage == at && done >= total/2 {
					interrupt()
				}
			}})
			if result != nil || !errors.Is(err, context.Canceled) {
				t.Errorf("an interrupted run gave %v and %v", result, err)
			}
			c.lint()
		})
	}
}

func TestCacheIgnoresAFileSavedDuringTheRun(t *testing.T) {
	t.Parallel()
	c := newCached(t)
	const flawed, fixed = "return g.Hosts[pid][host]", "return false && host == \"\""
	run(t, driver.Request{Dir: c.Dir, CacheDir: c.cache, Progress: func(stage string, done, _ int) {
		if stage == "loading" && done == 0 {
			c.Edit("gate/gate.go", flawed, fixed)
		}
	}})
	c.expectLoweredAfter("gate/gate.go", fixed, flawed, 1)
}

func TestSameResultWhateverTheParallelism(t *testing.T) {
	tree := fixture.Read(t, "testdata/language.txtar")
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := dump(t, run(t, driver.Request{Dir: tree.Dir}))
	runtime.GOMAXPROCS(16)
	for range 3 {
		if got := dump(t, run(t, driver.Request{Dir: tree.Dir})); got != want {
			t.Fatalf("on 16 threads:\n%s\non one:\n%s", got, want)
		}
	}
}
