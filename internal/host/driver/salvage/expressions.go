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
	case m.uninstantiated(e) != nil:
		return m.opaque(e, m.nameOf(e), unknowns(1))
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
			m.statements(e.Body, tv.Type.(*types.Signature).Results())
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
		if table, ok := typeutil.CoreType(m.typeOf(e.X)).(*types.Map); ok {
			e.Index = m.fitted(e.Index, table.Key())
		}
	case *ast.SliceExpr:
		operands = m.operands(&e.X, &e.Low, &e.High, &e.Max)
	case *ast.TypeAssertExpr:
		if operands = m.operands(&e.X); e.Type == nil { // of a type switch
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
	table, isMap := core.(*types.Map)
	known := !isUnknown(core)

	var operands []ast.Expr
	for i, element := range e.Elts {
		pair, ok := element.(*ast.KeyValueExpr)
		if !ok {
			e.Elts[i] = m.fitted(m.value(element), m.elementOf(core, i, nil))
			operands = append(operands, e.Elts[i])
			continue
		}
		pair.Value = m.fitted(m.value(pair.Value), m.elementOf(core, i, pair.Key))
		operands = append(operands, pair.Value)
		if isMap {
			pair.Key = m.fitted(m.value(pair.Key), table.Key())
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

	generic := m.uninstantiated(e.Fun)
	switch {
	case fun.IsType() && isUnknown(fun.Type):
		return m.opaque(e, m.nameOf(e.Fun), []types.Type{fun.Type}, e.Args...)
	case fun.IsType() && m.recorded(e), fun.IsBuiltin() && m.recorded(e):
		return e
	case fun.IsType() && len(e.Args) == 1:
		m.typed(e, fun.Type)
		return e
	case sig != nil && generic == nil && m.recorded(e):
		e.Fun = m.value(e.Fun)
		m.fitArguments(e, sig)
		return e
	}

	results := unknowns(n)
	if t := m.info.TypeOf(e); t != nil && n == 1 {
		results[0] = t
	}
	name, operands := m.nameOf(e.Fun), e.Args
	if generic != nil {
		// The IR has no type arguments, so the callee is known if the call has its shape.
		if sig := generic.Signature(); !sig.Variadic() && sig.Params().Len() == len(e.Args) && (n == 0 || n == sig.Results().Len()) {
			name = callee{generic.Pkg().Path(), generic.Name()}
			results = append(results, unknowns(sig.Results().Len()-n)...)
		}
	} else if receiver := m.receiver(e.Fun); receiver != nil {
		operands = append([]ast.Expr{receiver}, operands...)
	}
	return m.opaque(e, name, results, operands...)
}

// uninstantiated returns the generic function that e names, if its type arguments are unknown.
func (m *mender) uninstantiated(e ast.Expr) *types.Func {
	switch e := ast.Unparen(e).(type) {
	case *ast.IndexExpr:
		return m.uninstantiated(e.X)
	case *ast.IndexListExpr:
		return m.uninstantiated(e.X)
	case *ast.SelectorExpr:
		return m.uninstantiated(e.Sel)
	case *ast.Ident:
		fn, ok := m.info.Uses[e].(*types.Func)
		if ok && fn.Signature().TypeParams().Len() > 0 && m.info.Instances[e].Type == nil {
			return fn
		}
	}
	return nil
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
		if sig, ok := m.info.TypeOf(e.Fun).(*types.Signature); ok && (name == "append" || name == "delete") {
			m.fitArguments(e, sig)
		}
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
	if call.Ellipsis = e.Ellipsis; e.Ellipsis.IsValid() && len(e.Args) == 2 {
		e.Args[1] = m.fitted(e.Args[1], added)
	}
	m.fitArguments(call, sig)
	return call
}
