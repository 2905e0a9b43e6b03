package salvage

import (
	"go/ast"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/types/typeutil"
)

// assert returns e as a value of type t. Unlike a conversion, a type assertion
// is built for any two types, and one that involves an unknown type is lowered to a copy.
func (m *mender) assert(e ast.Expr, t types.Type) ast.Expr {
	return m.typed(&ast.TypeAssertExpr{X: e, Lparen: e.Pos(), Type: &ast.Ident{Name: "_"}, Rparen: e.End() - 1}, t)
}

// as returns e if its type is known, and otherwise e as a value of type t.
func (m *mender) as(e ast.Expr, t types.Type) ast.Expr {
	if isUnknown(typeutil.Dereference(m.typeOf(e))) {
		return m.assert(e, t)
	}
	return e
}

// fit makes the values of list, which may be one tuple, assignable to n places of the given types.
func (m *mender) fit(list []ast.Expr, n int, place func(i int) types.Type) {
	for i, e := range list {
		// A select statement needs its receive operation as it is, so the channel changes instead.
		if receive, ok := ast.Unparen(e).(*ast.UnaryExpr); ok && receive.Op == token.ARROW {
			if element := m.elementOf(typeutil.CoreType(m.typeOf(receive.X)), 0, nil); element != nil && !converts(element, place(i)) {
				receive.X = m.assert(receive.X, types.NewChan(types.RecvOnly, place(i)))
				m.commaOK(m.typed(e, place(i)), n-len(list)+1)
			}
			continue
		}
		values, ok := m.typeOf(e).(*types.Tuple)
		if !ok {
			list[i] = m.fitted(e, place(i))
			continue
		}
		parts := make([]types.Type, values.Len())
		for i := range parts {
			if parts[i] = values.At(i).Type(); !converts(parts[i], place(i)) {
				parts[i] = place(i)
			}
		}
		if fitted := tuple(parts); !types.Identical(fitted, values) {
			m.typed(ast.Unparen(e), fitted)
		}
	}
}

func (m *mender) fitted(e ast.Expr, place types.Type) ast.Expr {
	if converts(m.typeOf(e), place) {
		return e
	}
	return m.assert(e, place)
}

// converts reports whether go/ssa can assign one type to another. A nil place takes anything.
func converts(from, to types.Type) bool {
	_, basic := from.Underlying().(*types.Basic)
	switch {
	case to == nil:
		return true
	case isUnknown(to):
		return !types.IsInterface(from)
	case isUnknown(from):
		_, generic := types.Unalias(to).(*types.TypeParam)
		return !generic
	case basic:
		return true
	}
	return types.AssignableTo(from, to) || types.IsInterface(to)
}

// nth returns the types of a tuple by index.
func nth(t *types.Tuple) func(int) types.Type {
	return func(i int) types.Type {
		if i >= t.Len() {
			return nil
		}
		return t.At(i).Type()
	}
}

// fitArguments makes the arguments of a call assignable to the parameters of sig.
func (m *mender) fitArguments(e *ast.CallExpr, sig *types.Signature) {
	param, last := nth(sig.Params()), sig.Params().Len()-1
	m.fit(e.Args, len(e.Args), func(i int) types.Type {
		if i < last || !sig.Variadic() {
			return param(i)
		}
		if list, ok := param(last).(*types.Slice); ok && !e.Ellipsis.IsValid() {
			return list.Elem()
		}
		return nil
	})
}

// elementOf returns the type of element number i of a literal, which may have a key.
func (m *mender) elementOf(literal types.Type, i int, key ast.Expr) types.Type {
	switch t := literal.(type) {
	case *types.Struct:
		if key != nil {
			return m.info.TypeOf(key)
		}
		if i < t.NumFields() {
			return t.Field(i).Type()
		}
	case interface{ Elem() types.Type }:
		return t.Elem()
	}
	return nil
}
