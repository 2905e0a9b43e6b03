package hosttest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/mod/module"
	"golang.org/x/mod/zip"
)

func TestInstallFromClone(t *testing.T) {
	repo, _ := snapshot(t)
	clone, bin := t.TempDir(), t.TempDir()
	in(t, clone).must("git", "clone", "-q", "file://"+repo, ".")
	in(t, clone, "GOBIN="+bin, "CGO_ENABLED=0").must("go", "install", "./...")
	if installed, err := os.ReadDir(bin); err != nil || len(installed) != 1 {
		t.Errorf("installed %v (%v), want only policylint", installed, err)
	}
	lintExamples(t, bin, clone)
}

func TestInstallFromModuleZip(t *testing.T) {
	version := module.Version{Path: modulePath, Version: "v0.0.1"}
	repo, _ := snapshot(t)
	var archive strings.Builder
	if err := zip.CreateFromDir(&archive, version, repo); err != nil {
		t.Fatal(err)
	}
	proxy := t.TempDir()
	for name, content := range map[string]string{
		"list":        "v0.0.1\n",
		"v0.0.1.info": `{"Version": "v0.0.1"}`,
		"v0.0.1.mod":  read(t, repo, "go.mod"),
		"v0.0.1.zip":  archive.String(),
	} {
		write(t, filepath.Join(proxy, modulePath, "@v"), name, content)
	}

	// The made-up version goes into a module cache of its own, which the real one supplies with the dependencies.
	in(t, root).must("go", "mod", "download")
	downloads := filepath.Join(in(t, root).must("go", "env", "GOMODCACHE"), "cache", "download")
	cache, bin := t.TempDir(), t.TempDir()
	in(t, t.TempDir(), "GOBIN="+bin, "GOMODCACHE="+cache, "GOPROXY=file://"+proxy+",file://"+downloads, "GOSUMDB=off").
		must("go", "install", "-modcacherw", modulePath+"/cmd/policylint@"+version.Version)
	lintExamples(t, bin, filepath.Join(cache, version.String()))
}

func TestGoTool(t *testing.T) {
	// The examples' import paths would clash with those of the tool's own module.
	sh := in(t, t.TempDir())
	if err := os.CopyFS(sh.dir, os.DirFS(filepath.Join(root, "internal", "host", "cli", "testdata", "app"))); err != nil {
		t.Fatal(err)
	}
	sh.must("go", "mod", "edit", "-require", modulePath+"@v0.0.0", "-replace", modulePath+"="+root, "-tool", modulePath+"/cmd/policylint")
	write(t, sh.dir, "go.sum", read(t, root, "go.sum")) // spares the checksum database
	sh.must("go", "mod", "tidy")
	wantRun(t, sh.run("go", "tool", "policylint", "./..."), "key-env", "policy-shared")
}

// lintExamples runs the policylint in bin on the examples of the module in dir.
func lintExamples(t *testing.T, bin, dir string) {
	t.Helper()
	policylint := filepath.Join(bin, "policylint")
	wantRun(t, in(t, dir).run(policylint, "./examples/flawed/..."), exampleRules...)
	wantRun(t, in(t, dir).run(policylint, "./examples/fixed/..."))
}
