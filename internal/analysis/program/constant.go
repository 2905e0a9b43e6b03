package program

import (
	"go/constant"
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

// Ints returns the values that an integer expression can be shown to take, and whether it takes no others.
func (p *Program) Ints(v *Value, f *Frame) (values []int64, complete bool) {
	e := &evaluator{program: p, steps: 400, complete: true}
	values = e.eval(v, f)
	return values, e.complete && len(values) > 0
}

type evaluator struct {
	program  *Program
	steps    int // left before the rest counts as unknown
	complete bool
}

var operators = map[string]token.Token{
	"|": token.OR, "&": token.AND, "&^": token.AND_NOT, "^": token.XOR, "+": token.ADD, "-": token.SUB, "*": token.MUL,
}

func (e *evaluator) eval(v *Value, f *Frame) (values []int64) {
	if e.steps--; e.steps < 0 {
		e.complete = false
		return nil
	}
	if plain := v.Plain(); plain.Func() != v.Func() {
		v, f = plain, f.Of(plain.Func())
	} else {
		v = plain
	}
	switch {
	case v.Op == ir.Const && v.Type.Kind != ir.String:
		return []int64{v.Int()}
	case v.Op == ir.Phi:
		for _, arg := range v.Args {
			values = append(values, e.eval(arg, f)...)
		}
	case v.Op == ir.Binary:
		right := e.eval(v.Args[1], f)
		for _, x := range e.eval(v.Args[0], f) {
			for _, y := range right {
				values = append(values, e.apply(v.Text(), x, y)...)
			}
		}
	case v.Op == ir.Param && f != nil:
		return e.argument(f.Call, v, f.Caller)
	case v.Op == ir.Param && len(v.Func().Callers) > 0:
		for _, call := range v.Func().Callers {
			values = append(values, e.argument(call, v, nil)...)
		}
	case v.Op == ir.Call && v.Symbol.Func != nil && v.Type.Kind == ir.Int:
		for _, ret := range v.Symbol.Func.Returns {
			values = append(values, e.eval(ret.Args[0], e.program.Enter(f, v, v.Symbol.Func))...)
		}
	default:
		e.complete = false
	}
	slices.Sort(values)
	return slices.Compact(values)
}

func (e *evaluator) argument(call, param *Value, caller *Frame) []int64 {
	if arg := call.ArgumentFor(param); arg != nil && !call.IsOpaque() {
		return e.eval(arg, caller)
	}
	e.complete = false
	return nil
}

func (e *evaluator) apply(operator string, x, y int64) []int64 {
	e.steps--
	if operator == "<<" && y >= 0 {
		return []int64{x << y}
	}
	if op, ok := operators[operator]; ok && e.steps >= 0 {
		if z, exact := constant.Int64Val(constant.BinaryOp(constant.MakeInt64(x), op, constant.MakeInt64(y))); exact {
			return []int64{z}
		}
	}
	e.complete = false
	return nil
}
