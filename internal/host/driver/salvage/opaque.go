package salvage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

// The invalid type is a basic one, which go/ssa converts to and from most others.
var (
	unknown     types.Type = types.Typ[types.Invalid]
	unknownChan            = types.NewChan(types.SendRecv, unknown)
	unknownMap             = types.NewMap(unknown, unknown)
	boolean                = types.Typ[types.Bool]
)

func isUnknown(t types.Type) bool { return t == nil || t.Underlying() == unknown }

func unknowns(n int) []types.Type { return slices.Repeat([]types.Type{unknown}, n) }

func tuple(list []types.Type) *types.Tuple {
	vars := make([]*types.Var, len(list))
	for i, t := range list {
		vars[i] = types.NewParam(token.NoPos, nil, "", t)
	}
	return types.NewTuple(vars...)
}

// A callee names a function that has no body.
type callee struct{ path, name string }

// missing returns the import path for what pkg lacks, or for what no package is known of.
func missing(pkg *types.Package) string {
	if pkg == nil {
		return ir.Missing
	}
	return ir.Missing + "/" + pkg.Path()
}

// nameOf names the function that stands in for e, in the words of the source.
func (m *mender) nameOf(e ast.Expr) callee {
	switch e := e.(type) {
	case *ast.Ident:
		return callee{missing(m.pkg), e.Name}
	case *ast.SelectorExpr:
		return callee{missing(importedBy(m.info, e.X)), e.Sel.Name}
	}
	return callee{missing(nil), "value"}
}

// typed records the type of e.
func (m *mender) typed(e ast.Expr, t types.Type) ast.Expr {
	m.info.Types[e], m.changed = types.TypeAndValue{Type: t}, true
	return e
}

// typeOf returns the type that a variable would take from e.
func (m *mender) typeOf(e ast.Expr) types.Type {
	t := m.info.TypeOf(e)
	if t == nil || t == types.Typ[types.UntypedNil] {
		return unknown
	}
	return types.Default(t)
}

// opaque returns a call, in the place of e, that makes results out of operands.
func (m *mender) opaque(e ast.Expr, fn callee, results []types.Type, operands ...ast.Expr) *ast.CallExpr {
	var args []ast.Expr
	var params []types.Type
	for _, operand := range operands {
		if m.info.Types[operand].IsType() {
			continue
		}
		args = append(args, operand)
		if values, ok := m.typeOf(operand).(*types.Tuple); ok {
			for v := range values.Variables() {
				params = append(params, v.Type())
			}
		} else {
			params = append(params, m.typeOf(operand))
		}
	}
	return m.callOf(e, fn, types.NewSignatureType(nil, nil, nil, tuple(params), tuple(results), false), args)
}

// callOf declares the callee anew for each call, since only the call tells its signature.
func (m *mender) callOf(e ast.Expr, fn callee, sig *types.Signature, args []ast.Expr) *ast.CallExpr {
	pkg := types.NewPackage(fn.path, "_")
	declared := types.NewFunc(token.NoPos, pkg, fn.name, sig)
	pkg.Scope().Insert(declared)
	name := &ast.Ident{NamePos: e.Pos(), Name: fn.name}
	m.info.Uses[name] = declared

	call := &ast.CallExpr{Fun: m.typed(name, sig), Lparen: e.Pos(), Args: args, Rparen: e.End() - 1}
	switch e := e.(type) {
	case *ast.CallExpr:
		call.Lparen = e.Lparen
	case *ast.SelectorExpr:
		call.Lparen = e.Sel.Pos()
	}
	if sig.Results().Len() == 1 {
		m.typed(call, sig.Results().At(0).Type())
	} else {
		m.typed(call, sig.Results())
	}
	return call
}
