package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Kind is a kind of file that a flag writes.
type Kind struct {
	Name  string // with its article, such as "a baseline"
	Limit int    // in bytes
	Is    func(text []byte) bool
}

// CheckTarget refuses a name under which writing a file of this kind could lose
// anything, and one that looks as if the flag had been taken for a switch.
func (k Kind) CheckTarget(name string) error {
	if isPackagePattern(name) {
		return fmt.Errorf("cannot write %s: it is a package pattern, not the name of %s", name, k.Name)
	}
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = os.Stat(filepath.Dir(name))
	}
	switch {
	case err != nil:
		return cannotWrite(name, err)
	case info == nil:
		return nil
	case !info.Mode().IsRegular():
		return fmt.Errorf("cannot write %s: it is not a regular file", name)
	}
	data, err := Read(name, k.Limit)
	if err != nil {
		return cannotWrite(name, err)
	}
	if text, err := Normalize(data, k.Limit); err == nil && (len(bytes.TrimSpace(text)) == 0 || k.Is(text)) {
		return nil
	}
	return fmt.Errorf("cannot write %s: it is neither empty nor %s; name another file, or delete it first", name, k.Name)
}

// isPackagePattern reports whether the command would take name for packages.
func isPackagePattern(name string) bool {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return true
	}
	reserved := slices.Contains([]string{"all", "std", "cmd", "tool", "work"}, name)
	return reserved || strings.Contains(name, "...") || strings.HasSuffix(name, ".go")
}
