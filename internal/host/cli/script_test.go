package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"policylint": func() { os.Exit(Run(os.Args[1:], os.Stdout, os.Stderr)) },
		"byname": func() {
			reportByName()
			os.Exit(Run(os.Args[1:], os.Stdout, os.Stderr))
		},
	})
}

// TestScripts runs the transcripts. Each starts in a copy of testdata/app,
// which has one key-env and one policy-shared finding.
func TestScripts(t *testing.T) {
	goCache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	cache := t.TempDir()
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("GOCACHE", strings.TrimSpace(string(goCache)))
			env.Setenv("GOPROXY", "off")
			env.Setenv("POLICYLINT_CACHE", cache)
			env.Cd = filepath.Join(env.WorkDir, "app")
			return os.CopyFS(env.Cd, os.DirFS(filepath.Join("testdata", "app")))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "replace": replace},
	})
}

// exits STATUS PROGRAM ARGS... is exec with an exact exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := err.(*exec.ExitError); ok {
		got, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// replace FILE OLD NEW edits the first match in a file; \n in NEW is a line break.
func replace(ts *testscript.TestScript, _ bool, args []string) {
	before, after, ok := strings.Cut(ts.ReadFile(args[0]), args[1])
	if !ok {
		ts.Fatalf("%s does not contain %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(before+strings.ReplaceAll(args[2], `\n`, "\n")+after), 0o666))
}
