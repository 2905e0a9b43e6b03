package directive

import (
	"go/ast"
	"go/token"

	"github.com/policylint/policylint/internal/ir/lower"
)

// A layout knows where the code of a file lies.
type layout struct {
	fset    *token.FileSet
	hasCode map[int]bool // by line
	heads   map[int]int  // the last line of the head of the outermost node that starts on a line
}

func layoutOf(fset *token.FileSet, file *ast.File) *layout {
	l := &layout{fset, make(map[int]bool), make(map[int]int)}
	ast.Inspect(file, func(n ast.Node) bool {
		switch n.(type) {
		case nil, *ast.CommentGroup:
			return false
		case *ast.File:
			return true
		}
		first := l.line(n.Pos())
		l.hasCode[first], l.hasCode[l.line(n.End())] = true, true
		if l.heads[first] == 0 {
			l.heads[first] = l.line(headEnd(n))
		}
		return true
	})
	return l
}

func (l *layout) line(pos token.Pos) int { return lower.Position(l.fset, pos).Line }

// below returns the last line that a comment of its own, which ends on a line, speaks of.
func (l *layout) below(line int) int { return max(line+1, l.heads[line+1]) }

// headEnd returns where the part of n ends that a comment above it is about: at its first block, if it has one.
func headEnd(n ast.Node) token.Pos {
	end := n.End()
	for inner := range ast.Preorder(n) {
		switch inner := inner.(type) {
		case *ast.BlockStmt:
			return min(end, inner.Lbrace)
		case *ast.CaseClause:
			return inner.Colon
		case *ast.CommClause:
			return inner.Colon
		case *ast.GenDecl:
			if inner.Lparen.IsValid() {
				return inner.Lparen
			}
		}
	}
	return end
}
