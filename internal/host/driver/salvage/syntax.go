package salvage

import (
	"bytes"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"path/filepath"
)

// Parse parses a file, and returns its first syntax error. The parser's own
// recovery can swallow all that follows an error, so each declaration that has
// one is blanked, or only its body if that will do. The gaps name those that
// are functions. The file is nil if it has no package clause.
func Parse(fset *token.FileSet, name string, src []byte, mode parser.Mode) (*ast.File, []Gap, *scanner.Error) {
	file, err := parser.ParseFile(fset, name, src, mode)
	errs, _ := err.(scanner.ErrorList)
	if len(errs) == 0 {
		return file, nil, nil
	}

	var gaps []Gap
	src = bytes.Clone(src)
	starts := append(declarationStarts(src), len(src))
	for i, start := range starts[:len(starts)-1] {
		decl := src[start:starts[i+1]]
		parsed, ok := parseDeclaration(decl)
		if ok {
			continue
		}
		if fn, ok := parsed.(*ast.FuncDecl); ok {
			first := 1 + bytes.Count(src[:start], []byte("\n"))
			last := first + bytes.Count(bytes.TrimSpace(decl), []byte("\n"))
			gaps = append(gaps, Gap{funcName(fn), filepath.Base(name), first, last, true})
			if fn.Body != nil {
				blank(decl[fn.Body.Lbrace-fn.Pos():])
			}
		}
		if _, ok := parseDeclaration(decl); !ok {
			blank(decl)
		}
	}
	if file, err = parser.ParseFile(fset, name, src, mode); err != nil {
		file = nil
	}
	return file, gaps, errs[0]
}

// declarationStarts returns the offsets of the declaring keywords that begin a line.
func declarationStarts(src []byte) (starts []int) {
	file := token.NewFileSet().AddFile("", -1, len(src))
	var s scanner.Scanner
	s.Init(file, src, nil, 0)
	for {
		switch pos, tok, _ := s.Scan(); tok {
		case token.EOF:
			return starts
		case token.IMPORT, token.CONST, token.TYPE, token.VAR, token.FUNC:
			if at := file.PositionFor(pos, false); at.Column == 1 {
				starts = append(starts, at.Offset)
			}
		}
	}
}

// parseDeclaration returns what the parser makes of src, and whether that has no error.
func parseDeclaration(src []byte) (ast.Decl, bool) {
	file, err := parser.ParseFile(token.NewFileSet(), "", "package p;"+string(src), parser.SkipObjectResolution)
	if len(file.Decls) == 0 {
		return nil, err == nil
	}
	return file.Decls[0], err == nil
}

// blank erases src, and keeps the positions of all that follows.
func blank(src []byte) {
	for i, c := range src {
		if c != '\n' {
			src[i] = ' '
		}
	}
}
