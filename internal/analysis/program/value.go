package program

import (
	"github.com/policylint/policylint/internal/ir"
)

// A Value is an instruction and what it yields. See ir.Op for the meaning of Args.
type Value struct {
	Op     ir.Op
	Mode   ir.Mode
	id     int32
	Type   *Type
	Symbol *Symbol
	Args   []*Value
	Block  *Block
}

// Func returns the function that holds v.
func (v *Value) Func() *Func { return v.Block.Func }

func (v *Value) instr() *ir.Instr { return &v.Func().lowered.Instrs[v.Seq()] }

// Seq returns the place of v among the instructions of its function.
func (v *Value) Seq() int { return int(v.id - v.Func().firstID) }

// ID returns a number for v, from 1 to [Program.NumValues]. That of nil is 0.
func (v *Value) ID() int32 {
	if v == nil {
		return 0
	}
	return v.id
}

// Int returns an integer or boolean constant, or the number of a parameter or tuple element.
func (v *Value) Int() int64 { return v.instr().Index }

// Text returns a string constant, or the operator of a Binary.
func (v *Value) Text() string { return v.Func().Pkg.Strings[v.instr().Text] }

// Name returns what the source calls v, or "".
func (v *Value) Name() string { return v.Func().Pkg.Strings[v.instr().Name] }

// HasPos reports whether v stands for something in the source.
func (v *Value) HasPos() bool { return v.instr().Pos.Line != 0 }

// Pos returns the place of v or, for an implicit operation, of something next to it.
func (v *Value) Pos() ir.Position {
	fn := v.Func()
	for near := v; ; near = near.Args[0] {
		if near.HasPos() {
			return fn.Pkg.Position(near.instr().Pos)
		}
		if len(near.Args) == 0 || near.Op == ir.Phi || near.Args[0].Op == ir.Param {
			break
		}
	}
	for _, next := range v.Block.Values {
		if next.id > v.id && next.HasPos() && next.Op != ir.Param && next.Op != ir.Global {
			return fn.Pkg.Position(next.instr().Pos)
		}
	}
	return fn.Pos()
}

// IsCall reports whether v is a call of any kind.
func (v *Value) IsCall() bool { return v.Op == ir.Call || v.Op == ir.Invoke || v.Op == ir.Apply }

// IsBuiltin reports whether v calls the named built-in function.
func (v *Value) IsBuiltin(name string) bool { return v.Op == ir.Call && v.Symbol.Is("builtin", name) }

// IsAppend reports whether v appends one list to another.
func (v *Value) IsAppend() bool { return v.IsBuiltin("append") && len(v.Args) == 2 }

// IsZero reports whether v is nil, zero, false or the empty string.
func (v *Value) IsZero() bool { return v.Op == ir.Const && v.Int() == 0 && v.Text() == "" }

// IsReceiver reports whether v is the receiver of its method.
func (v *Value) IsReceiver() bool { return v == v.Func().Receiver() }

// IsOwnField reports whether v selects a field that the program itself declares.
func (v *Value) IsOwnField() bool { return v.Op == ir.Field && v.Symbol.Owner != nil }

// IsGlobalLoad reports whether v is what a package-level variable holds.
func (v *Value) IsGlobalLoad() bool { return v.Op == ir.Load && v.Args[0].Op == ir.Global }

// IsReceive reports whether v takes a value from a channel.
func (v *Value) IsReceive() bool { return v.Op == ir.Element && v.Args[0].Type.Kind == ir.Chan }

// IsEmptyReslice reports whether v is s[:0:0], which has no room and so shares nothing with s.
func (v *Value) IsEmptyReslice() bool {
	return v.Op == ir.Copy && len(v.Args) == 3 && v.Args[2].IsZero()
}

// SameKey reports whether two context keys are equal.
func SameKey(a, b *Value) bool {
	if a == nil || b == nil {
		return false
	}
	x, y := a.Plain(), b.Plain()
	if x.Op == ir.Const && y.Op == ir.Const {
		return x.Type == y.Type && x.Int() == y.Int() && x.Text() == y.Text()
	}
	return x == y || x.Type == y.Type && x.Type.Name() != ""
}

// IsCounter reports whether v counts the turns of a loop.
func (v *Value) IsCounter() bool {
	if v.Op == ir.Binary {
		v = v.Args[0]
	}
	return v.Op == ir.Phi && v.Type.Kind == ir.Int && v.Block.Loop() != nil && v.Block.Loop().Header == v.Block
}

// Result returns result number i of a call, or nil if the caller drops it.
func (v *Value) Result(i int) *Value {
	if v.Type.Kind != ir.Tuple {
		if i == 0 && v.Type.Kind != ir.Invalid {
			return v
		}
		return nil
	}
	for _, user := range v.Users() {
		if user.Op == ir.Extract && user.Int() == int64(i) {
			return user
		}
	}
	return nil
}

// ResultTypes returns the types that a call yields.
func (v *Value) ResultTypes() []*Type {
	switch v.Type.Kind {
	case ir.Tuple:
		return v.Type.Parts
	case ir.Invalid:
		return nil
	}
	return []*Type{v.Type}
}

// Source splits a result into its call and its number. Any other value is its own source.
func (v *Value) Source() (*Value, int) {
	if v.Op == ir.Extract {
		return v.Args[0], int(v.Int())
	}
	return v, 0
}

// Binding returns the variable that a free variable captures.
func (v *Value) Binding() *Value {
	for v.Op == ir.FreeVar && len(v.Func().Makers) > 0 {
		v = v.Func().Makers[0].Args[v.Int()]
	}
	return v
}

// Plain looks through conversions, and through variables that are assigned just once.
func (v *Value) Plain() *Value {
	// A variable may be assigned from itself, so the steps are counted.
	for range 32 {
		switch {
		case v.Op == ir.Copy || v.Op == ir.Box:
			v = v.Args[0]
		case v.Op == ir.Load && v.Args[0].soleValue() != nil:
			v = v.Args[0].soleValue()
		default:
			return v
		}
	}
	return v
}

// soleValue returns the only value ever stored to the variable v, or nil.
func (v *Value) soleValue() *Value {
	switch v = v.Binding(); v.Op {
	case ir.Global:
		return storedBy(v.Symbol.stores)
	case ir.Alloc:
		return v.Func().soleValues.Get(v, func() *Value {
			if stores := []*Value(nil); v.collectStores(&stores) {
				return storedBy(stores)
			}
			return nil
		})
	}
	return nil
}

func storedBy(stores []*Value) *Value {
	if len(stores) != 1 {
		return nil
	}
	return stores[0].Args[1]
}

// collectStores gathers the stores to a variable, and reports whether nothing else can change it.
func (v *Value) collectStores(stores *[]*Value) bool {
	for _, user := range v.Users() {
		switch {
		case user.Op == ir.Store && user.Args[0] == v:
			*stores = append(*stores, user)
		case user.Op == ir.Closure && user.Symbol.Func != nil:
			for i, bound := range user.Args {
				if bound == v && !user.Symbol.Func.FreeVars[i].collectStores(stores) {
					return false
				}
			}
		case user.Op != ir.Load:
			return false
		}
	}
	return true
}

// Stores returns the stores to a package-level variable.
func (s *Symbol) Stores() []*Value { return s.stores }
