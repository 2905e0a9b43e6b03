package lower

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/policylint/policylint/internal/ir"
)

func (b *body) instruction(instr ssa.Instruction) ir.Instr {
	in := b.operation(instr)
	pos := instr.Pos()
	result := 0
	if extract, ok := instr.(*ssa.Extract); ok {
		pos, result = extract.Tuple.Pos(), extract.Index
	}
	if selection, ok := instr.(*ssa.Select); ok {
		if i := slices.IndexFunc(selection.States, func(s *ssa.SelectState) bool { return s.Send != nil }); i >= 0 {
			pos = selection.States[i].Pos
		}
	}
	in.Pos = b.position(pos)
	if v, ok := instr.(ssa.Value); ok {
		in.Type = b.typ(v.Type())
		if in.Name == 0 && in.Mode&ir.Address == 0 {
			in.Name = b.nameAt(pos, result)
		}
	}
	return in
}

// op adds the operands of the next instruction to the function, so it is called once for each.
func (b *body) op(op ir.Op, operands ...ssa.Value) ir.Instr {
	for _, operand := range operands {
		b.fn.Args = append(b.fn.Args, b.ids[operand])
	}
	return ir.Instr{Op: op, Arity: int32(len(operands))}
}

func (b *body) operation(instr ssa.Instruction) (in ir.Instr) {
	switch v := instr.(type) {
	case ssa.CallInstruction:
		return b.call(v)
	case *ssa.Alloc:
		in = b.op(ir.Alloc)
		if isVariable(v) {
			in.Name = b.intern(v.Comment)
		}
	case *ssa.MakeMap, *ssa.MakeSlice, *ssa.MakeChan:
		in = b.op(ir.Alloc)
	case *ssa.MakeClosure:
		fn := v.Fn.(*ssa.Function)
		in = b.op(ir.Closure, v.Bindings...)
		if in.Text = b.symbol(fn); fn.Parent() == nil {
			in.Op = ir.Bound
		}
	case *ssa.FieldAddr:
		in = b.op(ir.Field, v.X)
		in.Text, in.Mode = b.field(v.X.Type(), v.Field), ir.Address
	case *ssa.Field:
		in = b.op(ir.Field, v.X)
		in.Text = b.field(v.X.Type(), v.Field)
	case *ssa.IndexAddr:
		in = b.op(ir.Index, v.X, v.Index)
		in.Mode = ir.Address
	case *ssa.Index:
		in = b.op(ir.Index, v.X, v.Index)
	case *ssa.Lookup:
		in = b.op(ir.Index, v.X, v.Index)
	case *ssa.UnOp:
		in = b.unary(v)
	case *ssa.BinOp:
		in = b.op(ir.Binary, v.X, v.Y)
		in.Text = b.intern(v.Op.String())
	case *ssa.Store:
		in = b.op(ir.Store, v.Addr, v.Val)
	case *ssa.MapUpdate:
		in = b.op(ir.Update, v.Map, v.Key, v.Value)
	case *ssa.Send:
		in = b.op(ir.Send, v.Chan, v.X)
	case *ssa.ChangeType:
		in = b.op(ir.Copy, v.X)
	case *ssa.ChangeInterface:
		in = b.op(ir.Copy, v.X)
	case *ssa.SliceToArrayPointer:
		in = b.op(ir.Copy, v.X)
	case *ssa.Slice:
		switch {
		case v.Max != nil:
			in = b.op(ir.Copy, v.X, v.High, v.Max)
		case v.High != nil:
			in = b.op(ir.Copy, v.X, v.High)
		default:
			in = b.op(ir.Copy, v.X)
		}
	case *ssa.Convert:
		in = b.conversion(v.X, v.Type())
	case *ssa.MultiConvert:
		in = b.conversion(v.X, v.Type())
	case *ssa.MakeInterface:
		// A value of unknown type may itself be an interface, and so nil.
		if in = b.op(ir.Box, v.X); isUnknown(v.X.Type()) {
			in.Op = ir.Copy
		}
	case *ssa.TypeAssert:
		// A mended package changes a type to or from an unknown one in this way.
		if in = b.op(ir.Assert, v.X); !v.CommaOk && (isUnknown(v.AssertedType) || !types.IsInterface(v.X.Type())) {
			in.Op = ir.Copy
		}
	case *ssa.Phi:
		in = b.op(ir.Phi, v.Edges...)
		if token.IsIdentifier(v.Comment) {
			in.Name = b.intern(v.Comment)
		}
	case *ssa.Extract:
		in = b.extract(v)
	case *ssa.Select:
		in = b.selection(v)
	case *ssa.Range:
		in = b.op(ir.Other, v.X)
	case *ssa.Next:
		in = b.op(ir.Other, v.Iter)
	case *ssa.If:
		in = b.op(ir.If, v.Cond)
	case *ssa.Return:
		// A constant of a basic type, such as statusDenied, has no other trace of its name.
		if in = b.op(ir.Return, v.Results...); len(v.Results) > 0 {
			in.Name = b.nameAt(v.Pos(), 0)
		}
	case *ssa.Panic:
		in = b.op(ir.Panic, v.X)
	case *ssa.RunDefers:
		in = b.op(ir.RunDefers)
	}
	return in
}

// isVariable tells the Alloc of a declared variable from those that go/ssa labels by their purpose.
func isVariable(v *ssa.Alloc) bool {
	switch v.Comment {
	case "complit", "new", "slicelit", "makeslice", "varargs":
		return false
	}
	return token.IsIdentifier(v.Comment)
}

func (b *body) unary(v *ssa.UnOp) ir.Instr {
	switch v.Op {
	case token.MUL:
		return b.op(ir.Load, v.X)
	case token.NOT:
		return b.op(ir.Not, v.X)
	case token.ARROW:
		return b.op(ir.Element, v.X)
	}
	return b.op(ir.Other, v.X)
}

// conversion tells a conversion that copies bytes from one that only changes the type.
func (b *body) conversion(x ssa.Value, to types.Type) ir.Instr {
	if isUnknown(x.Type()) || isUnknown(to) {
		return b.op(ir.Copy, x)
	}
	from, into := b.typ(x.Type()), b.typ(to)
	if (b.out.Types[from].Kind == ir.String) != (b.out.Types[into].Kind == ir.String) {
		return b.op(ir.Convert, x)
	}
	return b.op(ir.Copy, x)
}

// extract turns what a range or select statement yields into a read of the container.
func (b *body) extract(v *ssa.Extract) ir.Instr {
	switch tuple := v.Tuple.(type) {
	case *ssa.Next:
		ranged := tuple.Iter.(*ssa.Range).X
		if v.Index > 0 {
			return b.op([]ir.Op{1: ir.MapKey, 2: ir.Element}[v.Index], ranged)
		}
	case *ssa.Select:
		received := 2 // after the chosen case and the ok flag
		for _, state := range tuple.States {
			if state.Dir != types.RecvOnly {
				continue
			}
			if received == v.Index {
				return b.op(ir.Element, state.Chan)
			}
			received++
		}
	}
	in := b.op(ir.Extract, v.Tuple)
	in.Index = int64(v.Index)
	return in
}

func (b *body) selection(v *ssa.Select) ir.Instr {
	var operands []ssa.Value
	for _, state := range v.States {
		sent := state.Send
		if sent == nil {
			sent = state.Chan
		}
		operands = append(operands, state.Chan, sent)
	}
	in := b.op(ir.Select, operands...)
	if v.Blocking {
		in.Index = 1
	}
	return in
}

func (b *body) call(instr ssa.CallInstruction) (in ir.Instr) {
	call := instr.Common()
	switch callee := call.Value.(type) {
	case *ssa.Builtin:
		in = b.op(ir.Call, call.Args...)
		in.Text = b.intern("builtin " + callee.Name())
	case *ssa.Function:
		in = b.op(ir.Call, call.Args...)
		in.Text = b.symbol(callee)
		if obj, ok := callee.Object().(*types.Func); ok && obj.Signature().Recv() != nil {
			in.Mode = ir.Receiver
		}
	default:
		in = b.op(ir.Apply, append([]ssa.Value{callee}, call.Args...)...)
		if in.Mode = ir.Receiver; call.IsInvoke() {
			in.Op, in.Text = ir.Invoke, b.intern(b.objectSymbol(call.Method))
		}
		for _, target := range b.settled[instr] {
			b.fn.Edges = append(b.fn.Edges, ir.Edge{Call: int32(len(b.fn.Instrs)), Callee: b.symbol(target)})
		}
	}
	switch instr.(type) {
	case *ssa.Go:
		in.Mode |= ir.Go
	case *ssa.Defer:
		in.Mode |= ir.Defer
	}
	return in
}
