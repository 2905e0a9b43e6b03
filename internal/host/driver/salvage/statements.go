package salvage

import (
	"go/ast"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/types/typeutil"
)

// A mender rewrites the code of one declaration.
type mender struct {
	pkg     *types.Package
	info    *types.Info
	changed bool
}

func (m *mender) code(c code) {
	if c.init != nil {
		values := []ast.Expr{c.init.Rhs}
		m.assign(values, len(c.init.Lhs), func(i int) types.Type { return c.init.Lhs[i].Type() })
		c.init.Rhs = values[0]
		return
	}
	m.statements(c.body, m.info.TypeOf(c.decl.Name).(*types.Signature).Results())
}

// statements mends the expressions of the statements at and below root,
// in a function that has the given results.
func (m *mender) statements(root ast.Node, results *types.Tuple) {
	ast.Inspect(root, func(node ast.Node) bool {
		switch s := node.(type) {
		case ast.Expr:
			return false // its statement has mended it
		case *ast.GenDecl:
			return s.Tok == token.VAR
		case *ast.ValueSpec:
			m.assign(s.Values, len(s.Names), func(i int) types.Type { return m.info.TypeOf(s.Names[i]) })
		case *ast.AssignStmt:
			for i, target := range s.Lhs {
				s.Lhs[i] = m.target(target)
			}
			m.assign(s.Rhs, len(s.Lhs), func(i int) types.Type { return m.placeOf(s.Lhs, i) })
		case *ast.IncDecStmt:
			s.X = m.target(s.X)
		case *ast.ExprStmt:
			s.X = m.expr(s.X, 0)
		case *ast.GoStmt:
			s.Call = m.call(s.Call, 0)
		case *ast.DeferStmt:
			s.Call = m.call(s.Call, 0)
		case *ast.SendStmt:
			s.Chan = m.as(m.value(s.Chan), unknownChan)
			s.Value = m.fitted(m.value(s.Value), m.elementOf(typeutil.CoreType(m.typeOf(s.Chan)), 0, nil))
		case *ast.ReturnStmt:
			m.assign(s.Results, results.Len(), nth(results))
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

// assign mends a list of expressions that gives values to n places.
func (m *mender) assign(list []ast.Expr, n int, place func(i int) types.Type) {
	m.values(list, n)
	m.fit(list, n, func(i int) types.Type {
		if i >= n {
			return nil
		}
		return place(i)
	})
}

// placeOf returns the type of a target, or nil for the blank one.
func (m *mender) placeOf(targets []ast.Expr, i int) types.Type {
	if id, ok := targets[i].(*ast.Ident); ok && id.Name == "_" {
		return nil
	}
	return m.info.TypeOf(targets[i])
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
