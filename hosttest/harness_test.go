package hosttest

import (
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

const modulePath = "github.com/policylint/policylint"

var (
	root    string // of the checkout
	scratch string // holds the binaries and caches of one run
)

func TestMain(m *testing.M) {
	var err error
	if root, err = filepath.Abs(".."); err != nil {
		log.Fatal(err)
	}
	if scratch, err = os.MkdirTemp("", "hosttest"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(scratch)
	for dir, pkg := range map[string]string{root: "./cmd/policylint", ".": "./golangci-lint"} {
		build := exec.Command("go", "build", "-C", dir, "-tags=golangci", "-ldflags=-s -w", "-o", scratch, pkg)
		if out, err := build.CombinedOutput(); err != nil {
			log.Fatalf("building %s: %v\n%s", pkg, err, out)
		}
	}
	m.Run()
}

func binary(name string) string { return filepath.Join(scratch, name) }

// A shell runs commands in one folder, with some variables added to the environment.
type shell struct {
	t   *testing.T
	dir string
	env []string
}

func in(t *testing.T, dir string, env ...string) shell { return shell{t, dir, env} }

type result struct {
	stdout, stderr string
	status         int
}

func (r result) String() string { return fmt.Sprintf("status %d\n%s%s", r.status, r.stdout, r.stderr) }

// run fails the test only if the command cannot be started.
func (s shell) run(name string, args ...string) result {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(s.t.Context(), name, args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = s.dir, &stdout, &stderr
	cmd.Env = append(cmd.Environ(),
		"POLICYLINT_CACHE="+filepath.Join(scratch, "policylint-cache"),
		"GOLANGCI_LINT_CACHE="+filepath.Join(scratch, "golangci-cache"),
		"GIT_CONFIG_GLOBAL="+os.DevNull,
		"NO_COLOR=1")
	cmd.Env = append(cmd.Env, s.env...)
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.t.Fatal(err)
	}
	return result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// must returns the trimmed output of a command that has to succeed.
func (s shell) must(name string, args ...string) string {
	s.t.Helper()
	r := s.run(name, args...)
	if r.status != 0 {
		s.t.Fatalf("%s %s: %v", name, strings.Join(args, " "), r)
	}
	return strings.TrimSpace(r.stdout)
}

// commitAll commits the folder, as a new git repository if it is none, and returns the hash.
func (s shell) commitAll() string {
	s.t.Helper()
	s.must("git", "init", "-q")
	s.must("git", "add", ".")
	s.must("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Start")
	return s.must("git", "rev-parse", "HEAD")
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, dir, name, content string) {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(content), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// copyExample returns a new module that holds the example "flawed" or "fixed".
func copyExample(t *testing.T, name string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(root, "examples", name))); err != nil {
		t.Fatal(err)
	}
	write(t, dir, "go.mod", fmt.Sprintf("module %s/examples/%s\n\ngo 1.26\n", modulePath, name))
	return dir
}

// snapshot returns a new git repository that holds the checkout as it is, committed or not, and its revision.
func snapshot(t *testing.T) (dir, revision string) {
	t.Helper()
	dir = t.TempDir()
	files := in(t, root).must("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(files, "\x00"), "\x00") {
		if _, err := os.Stat(filepath.Join(root, name)); !errors.Is(err, os.ErrNotExist) {
			write(t, dir, name, read(t, root, name))
		}
	}
	return dir, in(t, dir).commitAll()
}
