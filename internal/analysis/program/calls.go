package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Callees returns the first-party functions that a call may run.
func (v *Value) Callees() []*Func {
	if v.Op == ir.Call {
		if v.Symbol.Func != nil {
			return []*Func{v.Symbol.Func}
		}
		return nil
	}
	if v.IsOpaque() {
		return nil
	}
	return v.Func().targets[v]
}

// Callbacks returns the first-party functions that a call out of the program is given.
func (v *Value) Callbacks() []*Func {
	if !v.IsOpaque() {
		return nil
	}
	return v.Func().targets[v]
}

// AddCallee records that a dynamic call may run fn.
func (v *Value) AddCallee(fn *Func) {
	caller := v.Func()
	if slices.Contains(caller.targets[v], fn) {
		return
	}
	if caller.targets == nil {
		caller.targets = map[*Value][]*Func{}
	}
	caller.targets[v] = append(caller.targets[v], fn)
	fn.Callers, fn.passers = append(fn.Callers, v), nil
}

// AddCallback records that a call out of the program is given fn.
func (v *Value) AddCallback(fn *Func) {
	v.Mode |= opaque
	v.AddCallee(fn)
}

// Devirtualize turns a dynamic call into a static one of a library's function or method.
func (v *Value) Devirtualize(callee *Symbol) {
	if v.Op == ir.Apply {
		v.Mode, v.Args = v.Mode&^ir.Receiver, v.Args[1:]
	}
	v.Op, v.Symbol = ir.Call, callee
}

// LocalCallees returns the targets that were found for a dynamic call from its own package alone.
func (v *Value) LocalCallees() (callees []*Func) {
	fn := v.Func()
	for _, edge := range fn.lowered.Edges {
		if symbol := fn.Pkg.symbols[edge.Callee]; int(edge.Call) == v.Seq() && symbol != nil && symbol.Func != nil {
			callees = append(callees, symbol.Func)
		}
	}
	return callees
}

// opaque marks a dynamic call whose recorded targets are callbacks.
const opaque ir.Mode = 1 << 7

// IsOpaque reports whether v is a call of which no target is in sight.
func (v *Value) IsOpaque() bool {
	if v.Op == ir.Call {
		return v.Symbol.Func == nil
	}
	return v.IsCall() && (v.Mode&opaque != 0 || len(v.Func().targets[v]) == 0)
}

// OpaqueCaller returns a call out of the program that may run fn, or nil.
func (fn *Func) OpaqueCaller() *Value {
	if len(fn.Makers) == 0 && fn.Receiver() == nil {
		return nil // it is only ever called by name
	}
	if i := slices.IndexFunc(fn.Callers, (*Value).IsOpaque); i >= 0 {
		return fn.Callers[i]
	}
	return nil
}

// Timing says when a call out of the program runs the functions that it is given.
func (v *Value) Timing() model.Timing {
	if v.Op == ir.Apply {
		return model.Now // an iterator, most often
	}
	for _, row := range v.Symbol.Rows {
		if row.Callbacks != "" {
			return row.Callbacks
		}
	}
	return model.Later
}

// Targets returns the functions that a call may run before it returns.
func (v *Value) Targets() []*Func {
	if !v.IsOpaque() {
		return v.Callees()
	}
	if callbacks := v.Callbacks(); len(callbacks) > 0 && v.Timing() != model.Later {
		return callbacks
	}
	return nil
}

// CallsBackOnce reports whether a call out of the program runs its callback only the first time, as sync.Once.Do does.
func (v *Value) CallsBackOnce() bool { return v.IsOpaque() && v.Timing() == model.Once }

// IsConcurrent reports whether a call returns without waiting for its targets.
func (v *Value) IsConcurrent() bool {
	return v.Mode&ir.Go != 0 || v.IsOpaque() && v.Timing() == model.Concurrently
}

// ArgumentFor returns what the call passes for a parameter of one of its callees,
// or nil if that is a receiver which was bound earlier.
func (v *Value) ArgumentFor(param *Value) *Value {
	fn := param.Func()
	i := int(param.Int()) + len(v.Args) - len(fn.Params)
	if i < 0 || i == 0 && (v.Op == ir.Apply || v.Op == ir.Invoke && fn.Name() != v.Symbol.Base()) {
		return nil
	}
	return v.Args[i]
}

// Arguments returns the arguments of a call, without any receiver.
func (v *Value) Arguments() []*Value {
	if v.Mode&ir.Receiver != 0 && len(v.Args) > 0 {
		return v.Args[1:]
	}
	return v.Args
}

// PassesOnlyNil reports whether a call has arguments, and each is a nil slice or map.
func (v *Value) PassesOnlyNil() bool {
	isGiven := func(arg *Value) bool { return !arg.IsZero() || !arg.Type.IsCollection() }
	return len(v.Arguments()) > 0 && !slices.ContainsFunc(v.Arguments(), isGiven)
}

// Operands returns the values that a model's operand names in the call.
func (v *Value) Operands(o model.Operand) []*Value {
	switch args := v.Arguments(); {
	case o.Kind == model.Receiver && len(args) < len(v.Args):
		return v.Args[:1]
	case o.Kind == model.Argument && o.Index < len(args):
		return args[o.Index : o.Index+1]
	case o.Kind == model.Rest && o.Index < len(args):
		return args[o.Index:]
	case o.Kind == model.Result && v.Result(o.Index) != nil:
		return []*Value{v.Result(o.Index)}
	}
	return nil
}

// Operand returns the one value that a model's operand names in the call, or nil.
func (v *Value) Operand(o model.Operand) *Value {
	if values := v.Operands(o); len(values) > 0 {
		return values[0]
	}
	return nil
}

// Data returns the values that a call carries, by its row.
func (v *Value) Data(row *model.Row) []*Value {
	var values []*Value
	for _, o := range row.Data {
		values = append(values, v.Operands(o)...)
	}
	return values
}

// IsGuessed reports whether a call has several targets. It is resolved for all callers at once, so most may not be those of the caller at hand.
func (v *Value) IsGuessed() bool { return v.Op != ir.Call && len(v.Callees()) > FewTypes }

// FewTypes is how many implementations an interface may have that stands for one thing, such as a real one, a stub and a wrapper.
const FewTypes = 3
