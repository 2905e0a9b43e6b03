package driver_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"

	"github.com/policylint/policylint/internal/host/driver"
	"github.com/policylint/policylint/internal/testutil/fixture"
)

// TestUnavailableModuleHidesNoOther has a proxy that lacks a module which the code imports,
// and one that only a dependency requires. The third must be fetched and loaded all the same.
func TestUnavailableModuleHidesNoOther(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ language, work string }{
		"workspace": {"1.24", "go 1.24\nuse .\n"},
		"unpruned":  {"1.16", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			proxy := t.TempDir()
			publish(t, proxy, "example.com/far", "")
			publish(t, proxy, "example.com/gone", "")
			publish(t, proxy, "example.com/kept", "require example.com/far v1.0.0\n")
			env := func() []string {
				return []string{"GOPROXY=file://" + filepath.ToSlash(proxy), "GOSUMDB=off", "GOFLAGS=-modcacherw", "GOMODCACHE=" + t.TempDir()}
			}

			tree := fixture.New(t, "")
			goMod := fmt.Sprintf("module example.com/app\n\ngo %s\n\nrequire (\n\texample.com/gone v1.0.0\n\texample.com/kept v1.0.0\n)\n", c.language)
			tree.Write("go.mod", goMod)
			tree.Write("a/a.go", "package a\n\nimport \"example.com/gone\"\n\nvar N = gone.N\n")
			// Only a checker that has loaded the dependency can tell that it lacks this name.
			tree.Write("b/b.go", "package b\n\nimport \"example.com/kept\"\n\nvar N = kept.Absent\n")
			tidy := exec.Command("go", "mod", "tidy")
			tidy.Dir, tidy.Env = tree.Dir, append(os.Environ(), env()...)
			if out, err := tidy.CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			if c.work != "" {
				tree.Write("go.work", c.work)
				tree.Edit("go.sum", "example.com/kept v1.0.0 h1:", "example.com/other v1.0.0 h1:") // a sum for the go command to add
			}
			for _, path := range []string{"example.com/far", "example.com/gone"} {
				if err := os.RemoveAll(filepath.Join(proxy, path)); err != nil {
					t.Fatal(err)
				}
			}

			result, err := driver.Run(t.Context(), driver.Request{Dir: tree.Dir, Env: env()})
			if err != nil {
				t.Fatal(err)
			}
			expectErrors(t, result,
				"example.com/gone unmodelled library in example.com/app/a",
				"example.com/far example.com/kept@v1.0.0 requires",
				"example.com/app/b undefined: kept.Absent")
			if after, err := os.ReadFile(filepath.Join(tree.Dir, "go.mod")); err != nil || string(after) != goMod {
				t.Errorf("go.mod is now %q (%v)", after, err)
			}
			if _, err := os.Stat(filepath.Join(tree.Dir, "go.work.sum")); err == nil {
				t.Error("a go.work.sum was written")
			}
		})
	}
}

// publish adds to a file proxy v1.0.0 of a module, whose one package declares N.
func publish(t *testing.T, proxy, path, requirements string) {
	t.Helper()
	goMod := fmt.Sprintf("module %s\ngo 1.16\n%s", path, requirements)
	source := fixture.New(t, fmt.Sprintf("-- go.mod --\n%s-- p.go --\npackage %s\nconst N = 1\n", goMod, filepath.Base(path)))
	var archive strings.Builder
	if err := zip.CreateFromDir(&archive, module.Version{Path: path, Version: "v1.0.0"}, source.Dir); err != nil {
		t.Fatal(err)
	}
	dir := filepath.Join(proxy, path, "@v")
	if err := os.MkdirAll(dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for suffix, content := range map[string]string{".info": `{"Version": "v1.0.0"}`, ".mod": goMod, ".zip": archive.String()} {
		if err := os.WriteFile(filepath.Join(dir, "v1.0.0"+suffix), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}
