package fix

import (
	"go/ast"
	"go/token"
	"path"
	"slices"
	"strconv"
	"strings"
)

// importAs returns a name under which the file can use a standard package,
// and the edit that imports it if the file does not do so yet.
func (f *file) importAs(pkg string) (name string, edits []Edit) {
	taken := make(map[string]bool)
	for n := range ast.Preorder(f.syntax) {
		if id, ok := n.(*ast.Ident); ok && id.Obj != nil {
			taken[id.Name] = true
		}
	}
	for _, spec := range f.syntax.Imports {
		name := importName(spec)
		isUsable := name != "_" && name != "." && !taken[name]
		if importPath(spec) == pkg && isUsable {
			return name, nil
		}
		taken[name] = true
	}
	// A name that the file uses but does not declare belongs to another file of the package.
	for _, id := range f.syntax.Unresolved {
		taken[id.Name] = true
	}
	name, spec := pkg, strconv.Quote(pkg)
	for taken[name] {
		name = "std" + name
		spec = name + " " + strconv.Quote(pkg)
	}
	return name, f.addImport(pkg, spec)
}

// addImport puts spec among the standard imports of the first import block, in
// order. Without a block, it makes one of a lone import, or adds a declaration.
func (f *file) addImport(pkg, spec string) []Edit {
	for _, decl := range f.syntax.Decls {
		block, ok := decl.(*ast.GenDecl)
		if !ok || block.Tok != token.IMPORT {
			continue
		}
		if !block.Lparen.IsValid() || f.line(block.Lparen) == f.line(block.Rparen) {
			continue
		}
		after := block.Lparen
		for _, s := range block.Specs {
			other := importPath(s.(*ast.ImportSpec))
			if other > pkg || strings.Contains(other, ".") || f.line(s.End()) == f.line(block.Rparen) {
				break
			}
			after = s.End()
		}
		return []Edit{f.insert(f.tokens.LineStart(f.line(after)+1), "\t"+spec+f.newline)}
	}
	if decl, ok := f.syntax.Decls[0].(*ast.GenDecl); ok && decl.Tok == token.IMPORT && !decl.Lparen.IsValid() {
		// cgo needs its import to stand alone, and a comment would end up outside the block.
		if lone := decl.Specs[0].(*ast.ImportSpec); importPath(lone) != "C" && lone.Comment == nil {
			return []Edit{
				f.insert(lone.Pos(), "("+f.newline+"\t"),
				f.insert(lone.End(), f.newline+"\t"+spec),
				f.insert(lone.End(), f.newline+")"),
			}
		}
	}
	clause := f.line(f.syntax.Name.End())
	if f.line(f.syntax.Decls[0].Pos()) == clause {
		return []Edit{f.insert(f.syntax.Name.End(), "; import "+spec)}
	}
	return []Edit{f.insert(f.tokens.LineStart(clause+1), f.newline+"import "+spec+f.newline)}
}

// line ignores //line directives.
func (f *file) line(pos token.Pos) int { return f.tokens.PositionFor(pos, false).Line }

func (f *file) imports(name string) bool {
	return slices.ContainsFunc(f.syntax.Imports, func(spec *ast.ImportSpec) bool { return importName(spec) == name })
}

func importName(spec *ast.ImportSpec) string {
	if spec.Name != nil {
		return spec.Name.Name
	}
	return path.Base(importPath(spec))
}

func importPath(spec *ast.ImportSpec) string {
	// The parser has checked the literal.
	unquoted, _ := strconv.Unquote(spec.Path.Value)
	return unquoted
}
