// Package revision copies a revision of a git repository to a folder, and leaves the work tree and the index alone.
package revision

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Revision is a tree in the repository that holds some folder.
type Revision struct {
	top    string // of the work tree
	prefix string // from there to the folder
	tree   string
}

// Find resolves a name, such as "origin/main", in the repository that holds dir.
func Find(ctx context.Context, dir, name string) (*Revision, error) {
	out, err := git(ctx, dir, nil, "rev-parse", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, err
	}
	r := new(Revision)
	r.top, r.prefix, _ = strings.Cut(out, "\n")
	if r.tree, err = git(ctx, dir, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{tree}"); err == nil {
		return r, nil
	}
	if name != "HEAD" {
		return nil, fmt.Errorf("git knows no revision %q; in a shallow clone, fetch it first", name)
	}
	// Before the first commit, a hook compares with the empty tree.
	r.tree, err = git(ctx, dir, nil, "hash-object", "-t", "tree", "--stdin")
	return r, err
}

// Copy writes the revision below the empty folder tmp, and returns where the folder that was given to Find lies in it.
// What git does not hold, such as generated code that it ignores and submodules, is linked from the work tree.
func (r *Revision) Copy(ctx context.Context, tmp string) (dir string, err error) {
	root := filepath.Join(tmp, "tree")
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(tmp, "index"), "GIT_LFS_SKIP_SMUDGE=1"}
	if _, err := git(ctx, r.top, env, "read-tree", r.tree); err != nil {
		return "", err
	}
	if _, err := git(ctx, r.top, env, "checkout-index", "--all", "--prefix="+root+"/"); err != nil {
		return "", err
	}
	borrowed, err := r.untracked(ctx)
	if err != nil {
		return "", err
	}
	// A link that cannot be made shows as a load error, if it matters.
	for _, name := range borrowed {
		link := filepath.Join(root, name)
		if info, err := os.Lstat(link); err == nil && info.IsDir() {
			_ = os.Remove(link) // the empty folder of a submodule
		}
		_ = os.Symlink(filepath.Join(r.top, name), link)
	}
	return filepath.Join(root, r.prefix), nil
}

// untracked returns the ignored files and folders of the work tree, and its submodules.
func (r *Revision) untracked(ctx context.Context) (names []string, err error) {
	ignored, err := git(ctx, r.top, nil, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	if err != nil {
		return nil, err
	}
	staged, err := git(ctx, r.top, nil, "ls-files", "-z", "--stage")
	if err != nil {
		return nil, err
	}
	for line := range strings.SplitSeq(staged, "\x00") {
		if mode, name, _ := strings.Cut(line, "\t"); strings.HasPrefix(mode, "160000 ") {
			names = append(names, name)
		}
	}
	return append(names, strings.FieldsFunc(ignored, func(r rune) bool { return r == 0 })...), nil
}

func git(ctx context.Context, dir string, env []string, args ...string) (string, error) {
	// A split index would leave a file in the repository, and a hook might do anything.
	settings := []string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + os.DevNull}
	cmd := exec.CommandContext(ctx, "git", append(settings, args...)...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), env...)
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = errors.New(strings.TrimSpace(string(exit.Stderr)))
	}
	if err != nil {
		return "", fmt.Errorf("git %s: %w", args[0], err)
	}
	return strings.TrimSuffix(string(out), "\n"), nil
}
