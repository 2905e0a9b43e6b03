package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

// passers divides the calls of a function by what they pass for one parameter. A generic helper may have
// thousands of callers, each with a type and a callback of its own, and a search is after one of those.
type passers struct {
	byStruct map[*Type][]*Value
	byFunc   map[*Func][]*Value

	anyStruct, anyFunc []*Value // the calls that those tables lack
}

func (param *Value) passers() *passers {
	fn := param.Func()
	return fn.passers.Get(param, func() *passers {
		p := &passers{byStruct: map[*Type][]*Value{}, byFunc: map[*Func][]*Value{}}
		for _, call := range fn.Callers {
			var arg *Value
			if !call.IsOpaque() && call.Func() != fn {
				arg = call.ArgumentFor(param)
			}
			if t := structIn(arg); t != nil {
				p.byStruct[t] = append(p.byStruct[t], call)
			} else {
				p.anyStruct = append(p.anyStruct, call)
			}
			if callback := funcIn(arg); callback != nil {
				p.byFunc[callback] = append(p.byFunc[callback], call)
			} else {
				p.anyFunc = append(p.anyFunc, call)
			}
		}
		return p
	})
}

// structIn returns the struct type that v has, points to or is a list of, if no other can be taken for it.
func structIn(v *Value) *Type {
	if v == nil {
		return nil
	}
	if v.Op == ir.Box {
		v = v.Args[0]
	}
	if t := v.Type.Innermost(); len(t.Fields) > 0 && !t.isLoose() {
		return t
	}
	return nil
}

// funcIn returns the function that v is a closure or a method value of, or nil.
func funcIn(v *Value) *Func {
	if v == nil {
		return nil
	}
	if v = v.Plain(); v.Op == ir.Closure || v.Op == ir.Bound {
		return v.Symbol.Func
	}
	return nil
}

// CallersPassing returns the calls of a parameter's function, less those that are known to pass it
// some other struct than t, or a pointer to one or a collection of them. It reports whether it left any out.
func (param *Value) CallersPassing(t *Type) (calls []*Value, isPartial bool) {
	all := param.Func().Callers
	if len(all) < 2 || t.isLoose() {
		return all, false
	}
	p := param.passers()
	if len(p.byStruct[t])+len(p.anyStruct) == len(all) {
		return all, false
	}
	return slices.Concat(p.byStruct[t], p.anyStruct), true
}
