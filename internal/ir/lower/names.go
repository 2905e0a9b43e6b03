package lower

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
)

// sourceNames maps the position that SSA gives an expression to the variables
// that it is assigned to, so that messages can use the maintainer's own words.
func sourceNames(files []*ast.File) map[token.Pos][]string {
	names := map[token.Pos][]string{}
	for _, file := range files {
		for node := range ast.Preorder(file) {
			if ret, ok := node.(*ast.ReturnStmt); ok && len(ret.Results) > 0 {
				if id, ok := ret.Results[len(ret.Results)-1].(*ast.Ident); ok {
					names[ret.Return] = []string{id.Name}
				}
			}
			assign, ok := node.(*ast.AssignStmt)
			if !ok || assign.Tok != token.DEFINE && assign.Tok != token.ASSIGN {
				continue
			}
			for i, value := range assign.Rhs {
				targets := assign.Lhs
				if len(assign.Rhs) > 1 {
					targets = targets[i : i+1]
				}
				if pos := valuePos(value); pos.IsValid() {
					names[pos] = identifiers(targets)
				}
			}
		}
	}
	return names
}

func identifiers(exprs []ast.Expr) []string {
	names := make([]string, len(exprs))
	for i, expr := range exprs {
		if id, ok := expr.(*ast.Ident); ok && id.Name != "_" {
			names[i] = id.Name
		}
	}
	return names
}

func valuePos(expr ast.Expr) token.Pos {
	switch expr := ast.Unparen(expr).(type) {
	case *ast.CallExpr:
		return expr.Lparen
	case *ast.IndexExpr:
		return expr.Lbrack
	case *ast.SliceExpr:
		return expr.Lbrack
	case *ast.SelectorExpr:
		return expr.Sel.Pos()
	case *ast.TypeAssertExpr:
		return expr.Lparen
	case *ast.BinaryExpr:
		return expr.OpPos
	case *ast.CompositeLit:
		return expr.Lbrace
	case *ast.UnaryExpr:
		if expr.Op == token.AND {
			return valuePos(expr.X)
		}
		return expr.OpPos
	}
	return token.NoPos
}

type namedConstant struct {
	typ   *types.Named
	value string
}

// constantName recovers a name such as ActionDeny, which SSA folds to its value.
// It reads exported names alone in other packages, since export data holds no others.
func (l *lowerer) constantName(t *types.Named, value constant.Value) string {
	pkg := t.Obj().Pkg()
	if pkg == nil {
		return ""
	}
	names, ok := l.constants[pkg]
	if !ok {
		names = map[namedConstant]string{}
		l.constants[pkg] = names
		for _, name := range pkg.Scope().Names() {
			c, ok := pkg.Scope().Lookup(name).(*types.Const)
			if !ok || pkg != l.pkg && !c.Exported() {
				continue
			}
			if typ, ok := types.Unalias(c.Type()).(*types.Named); ok {
				if key := (namedConstant{typ, c.Val().ExactString()}); names[key] == "" {
					names[key] = name
				}
			}
		}
	}
	return names[namedConstant{t, value.ExactString()}]
}
