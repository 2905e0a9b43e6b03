package program

import (
	"strconv"
	"strings"

	"github.com/policylint/policylint/internal/ir"
)

// String renders v much as the source does.
func (v *Value) String() string { return v.describe(6) }

func (v *Value) describe(depth int) string {
	if name := v.Name(); name != "" && !v.IsCall() || name != "" && v.Type.Kind != ir.Tuple {
		return name
	}
	if depth == 0 {
		return "…"
	}
	arg := func(i int) string { return v.Args[i].describe(depth - 1) }
	switch v.Op {
	case ir.Const:
		return v.describeConstant()
	case ir.Global:
		return v.Symbol.String()
	case ir.Closure:
		if v.Symbol.Func != nil && v.Symbol.Func.Parent != nil {
			return "the function literal"
		}
		return v.Symbol.String()
	case ir.Field, ir.Bound:
		return arg(0) + "." + v.Symbol.Base()
	case ir.Index:
		if counter := v.Args[1]; counter.Op == ir.Binary && counter.Args[0].Op == ir.Phi {
			return arg(0) + "[i]"
		}
		return arg(0) + "[" + arg(1) + "]"
	case ir.Element, ir.MapKey:
		return arg(0) + "[i]"
	case ir.Load, ir.Copy, ir.Convert, ir.Box, ir.Assert, ir.Extract:
		return v.Args[0].describe(depth)
	case ir.Binary:
		return arg(0) + " " + v.Text() + " " + arg(1)
	case ir.Call, ir.Invoke, ir.Apply:
		return v.calleeName(depth) + "()"
	}
	if name := v.Type.Name(); name != "" {
		return name
	}
	return "…"
}

func (v *Value) describeConstant() string {
	switch {
	case v.Mode&ir.Nil != 0:
		return "nil"
	case v.Type.Kind == ir.String:
		return strconv.Quote(strings.TrimSpace(v.Text()))
	case v.Type.Kind == ir.Bool:
		return strconv.FormatBool(v.Int() != 0)
	}
	return strconv.FormatInt(v.Int(), 10)
}

// CalleeName renders what a call calls, such as "s.ledger.Append".
func (v *Value) CalleeName() string { return v.calleeName(6) }

func (v *Value) calleeName(depth int) string {
	switch {
	case v.Op == ir.Apply:
		return v.Args[0].describe(depth - 1)
	case v.Mode&ir.Receiver != 0 && len(v.Args) > 0:
		return v.Args[0].describe(depth-1) + "." + v.Symbol.Base()
	}
	return v.Symbol.String()
}
