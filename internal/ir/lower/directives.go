package lower

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/ir"
)

const directivePrefix = "//policylint:"

// directives records each role directive against the declaration that it documents.
func (l *lowerer) directives(files []*ast.File, info *types.Info) {
	for _, file := range files {
		var subjects map[*ast.CommentGroup][]string
		for _, group := range file.Comments {
			for _, comment := range group.List {
				text, ok := strings.CutPrefix(comment.Text, directivePrefix)
				words := strings.Fields(text)
				if !ok || len(words) > 0 && words[0] == "ignore" {
					continue
				}
				if subjects == nil {
					subjects = l.documented(file, info)
				}
				l.directive(comment, words, subjects[group])
			}
		}
	}
}

func (l *lowerer) directive(comment *ast.Comment, words, symbols []string) {
	negated := len(words) > 0 && words[0] == "not"
	if negated {
		words = words[1:]
	}
	var problem string
	switch {
	case len(words) == 0 || !slices.Contains(ir.Roles, words[0]):
		problem = "names no role; the roles are " + strings.Join(ir.Roles, ", ")
	case len(symbols) == 0:
		problem = "must be in the comment of a function, method, type, field or package-level variable"
	default:
		for _, symbol := range symbols {
			l.out.Directives = append(l.out.Directives, ir.Directive{Symbol: symbol, Role: words[0], Negated: negated, Pos: l.position(comment.Pos())})
		}
		return
	}
	at := Position(l.fset, comment.Pos())
	l.out.BadDirectives = append(l.out.BadDirectives, ir.Note{
		Pos:     ir.Position{Package: l.pkg.Path(), File: filepath.Base(at.Filename), Line: at.Line, Column: at.Column},
		Message: fmt.Sprintf("%q %s", strings.TrimSpace(comment.Text), problem),
	})
}

// documented maps each doc or line comment to the symbols that it stands by.
func (l *lowerer) documented(file *ast.File, info *types.Info) map[*ast.CommentGroup][]string {
	subjects := map[*ast.CommentGroup][]string{}
	attach := func(symbol string, groups ...*ast.CommentGroup) {
		for _, group := range groups {
			subjects[group] = append(subjects[group], symbol)
		}
	}
	for _, decl := range file.Decls {
		switch decl := decl.(type) {
		case *ast.FuncDecl:
			if fn, ok := info.Defs[decl.Name].(*types.Func); ok {
				attach(l.objectSymbol(fn), decl.Doc)
			}
		case *ast.GenDecl:
			for _, spec := range decl.Specs {
				switch spec := spec.(type) {
				case *ast.ValueSpec:
					for _, name := range spec.Names {
						attach(l.pkg.Path()+" "+name.Name, decl.Doc, spec.Doc, spec.Comment)
					}
				case *ast.TypeSpec:
					symbol := l.pkg.Path() + " " + spec.Name.Name
					attach(symbol, decl.Doc, spec.Doc, spec.Comment)
					for _, member := range membersOf(spec.Type) {
						for _, name := range member.Names {
							attach(symbol+"."+name.Name, member.Doc, member.Comment)
						}
					}
				}
			}
		}
	}
	return subjects
}

func membersOf(t ast.Expr) []*ast.Field {
	switch t := t.(type) {
	case *ast.StructType:
		return t.Fields.List
	case *ast.InterfaceType:
		return t.Methods.List
	}
	return nil
}
