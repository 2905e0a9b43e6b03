package salvage

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"

	"honnef.co/go/tools/go/types/typeutil"
)

// value mends an expression that gives one value, or is absent.
func (m *mender) value(e ast.Expr) ast.Expr {
	if e == nil {
		return nil
	}
	return m.expr(e, 1)
}

// expr returns e, or what stands in for it, in a place that takes n values.
// The result and all of its operands have a type.
func (m *mender) expr(e ast.Expr, n int) ast.Expr {
	tv, recorded := m.info.Types[e]
	switch {
	case tv.IsType():
		return e
	case tv.Value != nil && tv.Value.Kind() == constant.Unknown:
		return m.opaque(e, m.nameOf(e), []types.Type{types.Default(tv.Type)})
	case tv.Value != nil:
		return e
	}

	var operands []ast.Expr
	switch e := e.(type) {
	case *ast.CallExpr:
		return m.call(e, n)
	case *ast.BinaryExpr:
		return m.binary(e)
	case *ast.UnaryExpr:
		return m.unary(e, n)
	case *ast.CompositeLit:
		return m.literal(e)
	case *ast.ParenExpr:
		e.X = m.expr(e.X, n)
		m.info.Types[e] = m.info.Types[e.X]
		return e
	case *ast.Ident:
		if v, ok := m.info.Uses[e].(*types.Var); ok && !recorded {
			return m.typed(e, v.Type())
		}
	case *ast.FuncLit:
		if recorded {
			m.statements(e.Body, e.Type.Results.NumFields())
		}
	case *ast.SelectorExpr:
		if importedBy(m.info, e.X) == nil {
			operands = m.operands(&e.X)
		} else if v, ok := m.info.Uses[e.Sel].(*types.Var); ok && !recorded {
			m.typed(e.Sel, v.Type())
			return m.typed(e, v.Type())
		}
	case *ast.StarExpr:
		operands = m.operands(&e.X)
	case *ast.IndexExpr:
		operands = m.operands(&e.X, &e.Index)
	case *ast.SliceExpr:
		operands = m.operands(&e.X, &e.Low, &e.High, &e.Max)
	case *ast.TypeAssertExpr:
		if operands = m.operands(&e.X); e.Type == nil { // of a type switch
			e.X = m.as(e.X, types.NewInterfaceType(nil, nil).Complete())
			return e
		}
	}
	if !recorded {
		return m.opaque(e, m.nameOf(e), unknowns(n), operands...)
	}
	return m.commaOK(e, n)
}

// operands mends the expressions in place, and returns those that are there.
func (m *mender) operands(places ...*ast.Expr) (operands []ast.Expr) {
	for _, place := range places {
		if *place = m.value(*place); *place != nil {
			operands = append(operands, *place)
		}
	}
	return operands
}

// commaOK gives e its second value, which the checker omits if either variable is unknown.
func (m *mender) commaOK(e ast.Expr, n int) ast.Expr {
	t := m.info.TypeOf(e)
	if _, done := t.(*types.Tuple); done || n != 2 {
		return e
	}
	return m.typed(e, tuple([]types.Type{t, boolean}))
}

func (m *mender) recorded(e ast.Expr) bool {
	_, ok := m.info.Types[e]
	return ok
}

// binary keeps the operator, since branches and strings are read from it.
func (m *mender) binary(e *ast.BinaryExpr) ast.Expr {
	if e.Op == token.LAND || e.Op == token.LOR {
		e.X, e.Y = m.condition(e.X), m.condition(e.Y)
	} else {
		m.operands(&e.X, &e.Y)
	}
	if m.recorded(e) {
		return e
	}
	switch e.Op {
	case token.EQL, token.NEQ, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return m.typed(e, boolean)
	case token.SHL, token.SHR:
		return m.typed(e, m.typeOf(e.X))
	}
	if t := m.typeOf(e.X); !isUnknown(t) {
		return m.typed(e, t)
	}
	return m.typed(e, m.typeOf(e.Y))
}

func (m *mender) unary(e *ast.UnaryExpr, n int) ast.Expr {
	e.X = m.value(e.X)
	_, isCall := ast.Unparen(e.X).(*ast.CallExpr)
	switch {
	case e.Op == token.AND && isCall: // what stands in for a variable or a literal has no address
		return e.X
	case m.recorded(e):
		return m.commaOK(e, n)
	case e.Op == token.AND:
		return m.typed(e, types.NewPointer(m.typeOf(e.X)))
	case e.Op == token.NOT:
		e.X = m.as(e.X, boolean)
		return m.typed(e, boolean)
	case e.Op == token.ARROW:
		e.X = m.as(e.X, unknownChan)
		return m.commaOK(m.typed(e, unknown), n)
	}
	return m.typed(e, m.typeOf(e.X))
}

func (m *mender) literal(e *ast.CompositeLit) ast.Expr {
	t := m.info.TypeOf(e)
	var core types.Type
	if t != nil {
		core = typeutil.CoreType(typeutil.Dereference(t)) // an element may omit &T
	}
	_, isStruct := core.(*types.Struct)
	_, isMap := core.(*types.Map)
	known := !isUnknown(core)

	var operands []ast.Expr
	for i, element := range e.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			operands = append(operands, m.operands(&e.Elts[i])...)
			continue
		}
		operands = append(operands, m.operands(&pair.Value)...)
		if isMap {
			pair.Key = m.value(pair.Key)
		} else if known && !isStruct {
			pair.Key = m.value(pair.Key)
			known = m.info.Types[pair.Key].Value != nil // an index must be constant
		}
	}
	if known {
		return e
	}
	return m.opaque(e, m.nameOf(e.Type), []types.Type{m.typeOf(e)}, operands...)
}

func (m *mender) call(e *ast.CallExpr, n int) *ast.CallExpr {
	fun := m.info.Types[e.Fun]
	id, _ := ast.Unparen(e.Fun).(*ast.Ident)
	if builtin, ok := m.info.Uses[id].(*types.Builtin); ok {
		return m.builtin(e, builtin.Name(), n)
	}
	var sig *types.Signature
	if fun.IsValue() {
		sig, _ = typeutil.CoreType(fun.Type).(*types.Signature)
	}
	if sig != nil && !sig.Variadic() {
		m.values(e.Args, sig.Params().Len())
	} else {
		m.values(e.Args, len(e.Args))
	}

	switch {
	case fun.IsType() && m.recorded(e), fun.IsBuiltin() && m.recorded(e):
		return e
	case fun.IsType() && len(e.Args) == 1:
		m.typed(e, fun.Type)
		return e
	case sig != nil && sig.TypeParams().Len() == 0 && m.recorded(e):
		e.Fun = m.value(e.Fun)
		return e
	}

	results := unknowns(n)
	if t := m.info.TypeOf(e); t != nil && n == 1 {
		results[0] = t
	}
	name, operands := m.nameOf(e.Fun), e.Args
	if sig != nil && sig.TypeParams().Len() > 0 {
		// The type arguments could not be inferred, but the IR has none.
		if fn := m.function(e.Fun); fn != nil && !sig.Variadic() && sig.Results().Len() == n {
			name = callee{fn.Pkg().Path(), fn.Name()}
		}
	} else if receiver := m.receiver(e.Fun); receiver != nil {
		operands = append([]ast.Expr{receiver}, operands...)
	}
	return m.opaque(e, name, results, operands...)
}

// function returns the declared function that e names, or nil.
func (m *mender) function(e ast.Expr) *types.Func {
	id, _ := e.(*ast.Ident)
	if sel, ok := e.(*ast.SelectorExpr); ok {
		id = sel.Sel
	}
	fn, _ := m.info.Uses[id].(*types.Func)
	return fn
}

// receiver returns the value that an unknown callee is taken from, or nil.
func (m *mender) receiver(fun ast.Expr) ast.Expr {
	switch fun := ast.Unparen(fun).(type) {
	case *ast.Ident:
		if _, ok := m.info.Uses[fun].(*types.Var); !ok {
			return nil
		}
	case *ast.SelectorExpr:
		if importedBy(m.info, fun.X) != nil {
			return nil
		}
		if !m.recorded(fun) {
			return m.value(fun.X)
		}
	}
	return m.value(fun)
}

// builtin keeps the meaning of a built-in function that has an unknown argument.
func (m *mender) builtin(e *ast.CallExpr, name string, n int) *ast.CallExpr {
	m.values(e.Args, len(e.Args))
	switch {
	case m.recorded(e) && m.recorded(e.Fun):
		return e
	case name == "make", name == "new", len(e.Args) == 0:
		return m.opaque(e, callee{missing(nil), name}, []types.Type{m.typeOf(e)})
	case name == "panic":
		m.typed(e, tuple(nil))
		return e
	case name == "len", name == "cap", name == "copy":
		return m.opaque(e, callee{"builtin", name}, []types.Type{types.Typ[types.Int]}, e.Args...)
	case name != "append":
		return m.opaque(e, callee{"builtin", name}, unknowns(n), e.Args...)
	}
	list := m.typeOf(e.Args[0])
	added, ok := typeutil.CoreType(list).(*types.Slice)
	if !ok {
		added = types.NewSlice(unknown)
	}
	sig := types.NewSignatureType(nil, nil, nil, tuple([]types.Type{list, added}), tuple([]types.Type{list}), true)
	call := m.callOf(e, callee{"builtin", name}, sig, e.Args)
	call.Ellipsis = e.Ellipsis
	return call
}
