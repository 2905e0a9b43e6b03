package textfile

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2/maybe"
)

// Replace writes a file so that a reader, or a crash, sees either its old or
// its new content; Windows gives no such promise. An existing file keeps its
// permissions, and a symbolic link to it stays a link.
func Replace(name string, data []byte) error {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", name)
	}
	if err := maybe.WriteFile(name, data, 0o666); err != nil {
		return cannotWrite(name, err)
	}
	return nil
}

// cannotWrite drops the path in err, which may be that of a temporary file.
func cannotWrite(name string, err error) error {
	if cause, ok := err.(*os.PathError); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %s: %w", name, err)
}
