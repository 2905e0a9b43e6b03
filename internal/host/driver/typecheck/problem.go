package typecheck

import (
	"cmp"
	"go/token"
	"path/filepath"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/host/driver/salvage"
	"github.com/policylint/policylint/internal/ir/lower"
)

// A Problem is an error in a package. It names no folder, so it can be cached.
type Problem struct {
	File         string // base name; empty if it has no place
	Line, Column int    // 0 if unknown
	Message      string
	Lacking      string // the first-party import that lacks a name, if that is the error
}

const cgoFailed = "cgo failed: "

// CgoProblem returns the problem for a failure of cgo.
func CgoProblem(err error) Problem { return Problem{Message: cgoFailed + err.Error()} }

// IsOfCgo reports whether p is a failure of cgo.
func (p Problem) IsOfCgo() bool { return strings.HasPrefix(p.Message, cgoFailed) }

func problemAt(at token.Position, message string) Problem {
	if !strings.HasSuffix(at.Filename, ".go") {
		return Problem{Message: message} // cgo wrote the file, or there is none
	}
	return Problem{File: filepath.Base(at.Filename), Line: at.Line, Column: at.Column, Message: message}
}

func (p *Package) addCauses(n *node, causes []salvage.Cause) {
	slices.SortStableFunc(causes, func(a, b salvage.Cause) int {
		at, bt := p.Fset.Position(a.Pos), p.Fset.Position(b.Pos)
		return cmp.Or(cmp.Compare(at.Filename, bt.Filename), cmp.Compare(at.Offset, bt.Offset))
	})
	for _, cause := range causes {
		problem := problemAt(lower.Position(p.Fset, cause.Pos), strings.ReplaceAll(cause.Message, n.Dir+string(filepath.Separator), ""))
		if !n.target {
			problem.Line, problem.Column = 0, 0 // they are those of an outline
		}
		for _, imported := range n.Imports {
			if cause.Lacking != nil && imported.Path() == cause.Lacking.Path() && imported.FirstParty() {
				problem.Lacking = imported.Path()
			}
		}
		p.Problems = append(p.Problems, problem)
	}
}
