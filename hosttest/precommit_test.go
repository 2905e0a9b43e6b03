package hosttest

import (
	"fmt"
	"strings"
	"testing"
)

func TestPreCommit(t *testing.T) {
	repo, revision := snapshot(t)
	config := fmt.Sprintf("repos:\n- repo: file://%s\n  rev: %q\n  hooks:\n  - id: policylint\n", repo, revision)
	env := []string{
		"PRE_COMMIT_HOME=" + t.TempDir(),
		// pre-commit builds with a GOPATH of its own, and would download the dependencies again.
		"GOMODCACHE=" + in(t, root).must("go", "env", "GOMODCACHE"),
	}
	project := func(t *testing.T, example string) shell {
		sh := in(t, copyExample(t, example), env...)
		write(t, sh.dir, ".pre-commit-config.yaml", config)
		sh.commitAll()
		return sh
	}

	t.Run("flawed", func(t *testing.T) {
		wantRun(t, project(t, "flawed").run("pre-commit", "run", "--all-files"), exampleRules...)
	})
	t.Run("fixed", func(t *testing.T) {
		r := project(t, "fixed").run("pre-commit", "run", "--all-files")
		if wantRun(t, r); !strings.Contains(r.stdout, "Passed") {
			t.Errorf("the hook did not run: %v", r)
		}
	})
	// The staged getter is harmless by itself: the decision and the hand-over are in other packages.
	t.Run("flaw spans files that are not staged", func(t *testing.T) {
		const getter = "allowlist/allowlist.go"
		sh := project(t, "fixed")
		write(t, sh.dir, getter, read(t, root, "examples", "flawed", getter))
		sh.must("git", "add", getter)
		wantRun(t, sh.run("pre-commit", "run"), "policy-shared")
	})
	t.Run("only new findings stop a commit", func(t *testing.T) {
		const getter = "allowlist/allowlist.go"
		sh := project(t, "flawed")
		write(t, sh.dir, ".pre-commit-config.yaml", strings.Replace(config, "id: policylint", "id: policylint-new", 1))
		write(t, sh.dir, getter, read(t, root, "examples", "fixed", getter))
		sh.must("pre-commit", "install")
		sh.commitAll()
		write(t, sh.dir, getter, read(t, root, "examples", "flawed", getter))
		r := sh.run("git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-am", "Share the list")
		r.stdout = r.stderr // where git sends a hook's output
		wantRun(t, r, "policy-shared")
	})
}
