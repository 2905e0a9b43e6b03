package salvage

import (
	"go/ast"
	"go/token"
	"go/types"
)

// A mender rewrites the code of one declaration.
type mender struct {
	pkg     *types.Package
	info    *types.Info
	changed bool
}

func (m *mender) code(c code) {
	if c.init != nil {
		c.init.Rhs = m.expr(c.init.Rhs, len(c.init.Lhs))
		return
	}
	m.statements(c.body, c.decl.Type.Results.NumFields())
}

// statements mends the expressions of the statements at and below root,
// in a function that has so many results.
func (m *mender) statements(root ast.Node, results int) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch s := node.(type) {
		case ast.Expr:
			return false // its statement has mended it
		case *ast.GenDecl:
			return s.Tok == token.VAR
		case *ast.ValueSpec:
			m.values(s.Values, len(s.Names))
		case *ast.AssignStmt:
			for i, target := range s.Lhs {
				s.Lhs[i] = m.target(target)
			}
			m.values(s.Rhs, len(s.Lhs))
		case *ast.IncDecStmt:
			s.X = m.target(s.X)
		case *ast.ExprStmt:
			s.X = m.expr(s.X, 0)
		case *ast.GoStmt:
			s.Call = m.call(s.Call, 0)
		case *ast.DeferStmt:
			s.Call = m.call(s.Call, 0)
		case *ast.SendStmt:
			s.Chan, s.Value = m.as(m.value(s.Chan), unknownChan), m.value(s.Value)
		case *ast.ReturnStmt:
			m.values(s.Results, results)
		case *ast.IfStmt:
			s.Cond = m.condition(s.Cond)
		case *ast.ForStmt:
			s.Cond = m.condition(s.Cond)
		case *ast.RangeStmt:
			s.Key, s.Value = m.target(s.Key), m.target(s.Value)
			s.X = m.as(m.value(s.X), unknownMap)
		case *ast.SwitchStmt:
			s.Tag = m.value(s.Tag)
		case *ast.CaseClause:
			m.values(s.List, len(s.List))
		}
		return true
	})
}

// values mends a list of expressions that gives n values.
func (m *mender) values(list []ast.Expr, n int) {
	if len(list) != 1 {
		n = 1
	}
	for i, e := range list {
		list[i] = m.expr(e, n)
	}
}

// target mends an expression that is assigned to. An unknown one becomes a
// store through a pointer that a library gave.
func (m *mender) target(e ast.Expr) ast.Expr {
	if e == nil {
		return nil
	}
	if id, ok := e.(*ast.Ident); ok && (id.Name == "_" || m.info.Defs[id] != nil) {
		return e
	}
	mended := m.value(e)
	if _, opaque := ast.Unparen(mended).(*ast.CallExpr); !opaque {
		return mended
	}
	return m.typed(&ast.StarExpr{Star: e.Pos(), X: m.as(mended, types.NewPointer(unknown))}, unknown)
}

func (m *mender) condition(e ast.Expr) ast.Expr {
	if e == nil {
		return nil
	}
	return m.as(m.value(e), boolean)
}
