package lower

import (
	"go/token"
	"path/filepath"
	"strings"
)

// Position returns the place that a maintainer would edit. It follows a //line
// comment only out of cgo's output, since any other may name a file that is not there.
func Position(fset *token.FileSet, pos token.Pos) token.Position {
	at := fset.PositionFor(pos, false)
	fromCgo := !strings.HasSuffix(at.Filename, ".go") || strings.HasSuffix(at.Filename, ".cgo1.go")
	if fromCgo {
		return fset.PositionFor(pos, true)
	}
	return at
}

// IsCgoSupport reports whether cgo made the file of a Position from nothing.
// The build cache keeps such a file under a hash.
func IsCgoSupport(name string) bool {
	return strings.HasPrefix(filepath.Base(name), "_cgo_") || !strings.HasSuffix(name, ".go")
}
