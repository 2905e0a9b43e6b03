package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
)

// A Change is the content of an existing file before and after an edit.
type Change struct {
	Path          string
	Before, After []byte
}

// Apply makes all of the changes or none. It refuses a file that no longer holds
// what it held before. It writes every new file beside the old one first, so that
// only renames are left, and no signal that can be caught ends the process meanwhile.
func Apply(changes []Change) error {
	held := make(chan os.Signal, 1)
	signal.Notify(held, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
	defer signal.Stop(held)

	targets, staged := make([]string, len(changes)), make([]string, len(changes))
	for i, c := range changes {
		var err error
		if targets[i], err = filepath.EvalSymlinks(c.Path); err != nil {
			return cannotWrite(c.Path, err)
		}
		staged[i], err = stage(targets[i], c)
		if staged[i] != "" {
			defer os.Remove(staged[i])
		}
		if err != nil {
			return cannotWrite(c.Path, err)
		}
	}
	for i, c := range changes {
		if err := os.Rename(staged[i], targets[i]); err != nil {
			return errors.Join(cannotWrite(c.Path, err), Revert(changes[:i]))
		}
	}
	return nil
}

// Revert takes back all of the changes or none.
func Revert(changes []Change) error {
	inverse := make([]Change, len(changes))
	for i, c := range changes {
		inverse[i] = Change{c.Path, c.After, c.Before}
	}
	if err := Apply(inverse); err != nil {
		return fmt.Errorf("the changes could not be undone: %w", err)
	}
	return nil
}

// stage writes the new content of target to a hidden file beside it, and returns that file's name.
func stage(target string, c Change) (string, error) {
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	if now, err := os.ReadFile(target); err != nil {
		return "", err
	} else if !bytes.Equal(now, c.Before) {
		return "", errors.New("it was changed meanwhile")
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".policylint-*")
	if err != nil {
		return "", err
	}
	_, err = file.Write(c.After)
	return file.Name(), errors.Join(err, file.Chmod(info.Mode().Perm()), file.Sync(), file.Close())
}
