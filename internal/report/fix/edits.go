// Package fix turns the fixes that rules suggest into edits of source text.
package fix

import (
	"bytes"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"strings"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An Edit replaces the bytes from Start up to End with Text.
type Edit struct {
	Start, End int
	Text       string
}

// Edits returns the edits that carry out f in source, the content of the file
// that f.At names. They include any import that the new code needs.
// An error means that the code is not of a form for which the fix is certain.
func Edits(f finding.Fix, source []byte) ([]Edit, error) {
	fset := token.NewFileSet()
	// Object resolution tells a package name from a local one without type information.
	syntax, err := parser.ParseFile(fset, f.At.File, source, parser.ParseComments)
	if err != nil {
		return nil, err
	}
	file := &file{syntax, fset.File(syntax.FileStart), "\n"}
	if bytes.Contains(source, []byte("\r\n")) {
		file.newline = "\r\n"
	}
	site, operands := file.site(f.At)
	if f.Operand < 0 || f.Operand >= len(operands) {
		return nil, errors.New("the value to change is not written out at this place")
	}
	operand := operands[f.Operand]
	switch f.Kind {
	case finding.CloneSlice:
		return file.clone(site, operand, "slices")
	case finding.CloneMap:
		return file.clone(site, operand, "maps")
	case finding.AddFlag:
		return file.addFlag(site, operand, f.Flag)
	}
	return nil, fmt.Errorf("unknown kind of fix %d", f.Kind)
}

type file struct {
	syntax  *ast.File
	tokens  *token.File
	newline string
}

func (f *file) insert(at token.Pos, text string) Edit { return f.replace(at, at, text) }

func (f *file) replace(start, end token.Pos, text string) Edit {
	return Edit{f.tokens.Offset(start), f.tokens.Offset(end), text}
}

// site returns the call or return statement at a position, and its operands.
func (f *file) site(at ir.Position) (ast.Node, []ast.Expr) {
	isAt := func(pos token.Pos) bool {
		p := f.tokens.PositionFor(pos, false)
		return p.Line == at.Line && p.Column == at.Column
	}
	for n := range ast.Preorder(f.syntax) {
		switch n := n.(type) {
		case *ast.CallExpr:
			if isAt(n.Lparen) {
				return n, n.Args
			}
		case *ast.ReturnStmt:
			if isAt(n.Return) {
				return n, n.Results
			}
		}
	}
	return nil, nil
}

// clone wraps operand in the Clone function of a standard package.
func (f *file) clone(site ast.Node, operand ast.Expr, pkg string) ([]Edit, error) {
	if f.maySpread(site, operand) {
		return nil, errors.New("the value is one of several results of a call")
	}
	name, edits := f.importAs(pkg)
	return append(edits, f.insert(operand.Pos(), name+".Clone("), f.insert(operand.End(), ")")), nil
}

// maySpread reports whether operand may be a call that yields several values.
func (f *file) maySpread(site ast.Node, operand ast.Expr) bool {
	if _, isCall := ast.Unparen(operand).(*ast.CallExpr); !isCall {
		return false
	}
	if call, ok := site.(*ast.CallExpr); ok {
		return len(call.Args) == 1 && !call.Ellipsis.IsValid()
	}
	var results int
	for n := range ast.Preorder(f.syntax) {
		if n.Pos() > site.Pos() || n.End() < site.End() {
			continue
		}
		switch n := n.(type) {
		case *ast.FuncDecl:
			results = n.Type.Results.NumFields()
		case *ast.FuncLit:
			results = n.Type.Results.NumFields()
		}
	}
	return results != len(site.(*ast.ReturnStmt).Results)
}

// addFlag ors a constant from the package of the called function into operand.
func (f *file) addFlag(site ast.Node, operand ast.Expr, flag string) ([]Edit, error) {
	pkg := f.calledPackage(site)
	if pkg == "" {
		return nil, errors.New("the call does not name the package that declares " + flag)
	}
	flag = pkg + "." + flag
	if literal, ok := operand.(*ast.BasicLit); ok && strings.Trim(literal.Value, "0xo") == "" {
		return []Edit{f.replace(operand.Pos(), operand.End(), flag)}, nil
	}
	// No operator on integers binds more weakly than |, so no parentheses are needed.
	return []Edit{f.insert(operand.End(), "|"+flag)}, nil
}

// calledPackage returns pkg if site has the form pkg.F(...).
func (f *file) calledPackage(site ast.Node) string {
	call, ok := site.(*ast.CallExpr)
	if !ok {
		return ""
	}
	selector, ok := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if !ok {
		return ""
	}
	pkg, ok := selector.X.(*ast.Ident)
	if !ok || pkg.Obj != nil || !f.imports(pkg.Name) {
		return ""
	}
	return pkg.Name
}
