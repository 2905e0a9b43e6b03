package lower

import (
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"

	"github.com/policylint/policylint/internal/ir"
)

// A body holds the state for lowering one function.
type body struct {
	*lowerer
	fn     ir.Func
	ids    map[ssa.Value]int32
	leaves map[leaf]int32
}

// A leaf identifies an operand that no instruction computes.
type leaf struct {
	op    ir.Op
	typ   ir.TypeID
	text  ir.StringID
	index int64
}

func (l *lowerer) function(fn *ssa.Function, parent int32) {
	if fn == nil || len(fn.Blocks) == 0 {
		return
	}
	count := 0
	for _, block := range fn.Blocks {
		count += len(block.Instrs)
	}
	b := &body{lowerer: l, ids: make(map[ssa.Value]int32, count*3/2), leaves: map[leaf]int32{}}
	b.fn = ir.Func{Symbol: l.symbol(fn), Parent: parent, Method: fn.Signature.Recv() != nil}
	b.fn.Instrs = make([]ir.Instr, 0, len(fn.Params)+count*5/4) // with room for the usual share of leaves
	b.fn.Args = make([]int32, 0, count*3/2)
	b.fn.Blocks = make([]ir.Block, 0, len(fn.Blocks))
	if fn.Syntax() != nil {
		b.fn.Pos = l.position(fn.Pos())
	}
	for result := range fn.Signature.Results().Variables() {
		b.fn.Results = append(b.fn.Results, l.typ(result.Type()))
	}
	b.number(fn)
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if !isElided(instr) {
				b.fn.Instrs = append(b.fn.Instrs, b.instruction(instr))
			}
		}
		b.fn.Blocks = append(b.fn.Blocks, ir.Block{End: int32(len(b.fn.Instrs)), Preds: indexes(block.Preds), Succs: indexes(block.Succs)})
	}

	l.out.Funcs = append(l.out.Funcs, b.fn)
	self := int32(len(l.out.Funcs))
	for _, literal := range fn.AnonFuncs {
		l.function(literal, self)
	}
}

// isElided reports whether a block's successors say all that instr does.
func isElided(instr ssa.Instruction) bool {
	_, jump := instr.(*ssa.Jump)
	return jump
}

func indexes(blocks []*ssa.BasicBlock) []int32 {
	var ids []int32
	for _, block := range blocks {
		ids = append(ids, int32(block.Index))
	}
	return ids
}

// number emits the leaves, and gives every other value its index ahead of time, since a phi may look forward.
func (b *body) number(fn *ssa.Function) {
	for i, p := range fn.Params {
		b.variable(ir.Param, i, p, fn.Syntax() != nil)
	}
	for i, v := range fn.FreeVars {
		b.variable(ir.FreeVar, i, v, true)
	}
	var operands []*ssa.Value
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			operands = instr.Operands(operands[:0])
			if hasStaticCallee(instr) {
				operands = operands[1:]
			}
			for _, operand := range operands {
				b.leaf(*operand)
			}
		}
	}
	next := int32(len(b.fn.Instrs))
	for _, block := range fn.Blocks {
		for _, instr := range block.Instrs {
			if v, ok := instr.(ssa.Value); ok {
				b.ids[v] = next
			}
			if !isElided(instr) {
				next++
			}
		}
	}
}

func hasStaticCallee(instr ssa.Instruction) bool {
	switch instr := instr.(type) {
	case *ssa.MakeClosure:
		return true
	case ssa.CallInstruction:
		_, static := instr.Common().Value.(*ssa.Function)
		return static
	}
	return false
}

func (b *body) variable(op ir.Op, index int, v ssa.Value, inSource bool) {
	in := ir.Instr{Op: op, Index: int64(index), Type: b.typ(v.Type()), Name: b.intern(v.Name())}
	if inSource {
		in.Pos = b.position(v.Pos())
	}
	b.ids[v] = int32(len(b.fn.Instrs))
	b.fn.Instrs = append(b.fn.Instrs, in)
}

func (b *body) leaf(v ssa.Value) {
	var in ir.Instr
	switch v := v.(type) {
	case *ssa.Const:
		in = b.constant(v)
	case *ssa.Global:
		in = ir.Instr{Op: ir.Global, Text: b.intern(v.Pkg.Pkg.Path() + " " + v.Name())}
		if v.Pkg.Pkg == b.pkg {
			in.Pos = b.position(v.Pos())
		}
	case *ssa.Function:
		in = ir.Instr{Op: ir.Closure, Text: b.symbol(v)}
	default:
		return
	}
	in.Type = b.typ(v.Type())
	key := leaf{in.Op, in.Type, in.Text, in.Index}
	id, ok := b.leaves[key]
	if !ok {
		id = int32(len(b.fn.Instrs))
		b.leaves[key] = id
		b.fn.Instrs = append(b.fn.Instrs, in)
	}
	b.ids[v] = id
}

// longestString bounds what is kept of a string constant; embedded files say nothing to any rule.
const longestString = 1024

func (b *body) constant(c *ssa.Const) ir.Instr {
	in := ir.Instr{Op: ir.Const}
	if c.Value == nil {
		in.Mode = ir.Nil
		return in
	}
	switch c.Value.Kind() {
	case constant.Bool:
		if constant.BoolVal(c.Value) {
			in.Index = 1
		}
	case constant.String:
		s := constant.StringVal(c.Value)
		in.Text = b.intern(s[:min(len(s), longestString)])
	case constant.Int:
		var exact bool
		if in.Index, exact = constant.Int64Val(c.Value); !exact {
			u, _ := constant.Uint64Val(c.Value)
			in.Index = int64(u)
		}
	}
	if named, ok := types.Unalias(c.Type()).(*types.Named); ok {
		in.Name = b.intern(b.constantName(named, c.Value))
	}
	return in
}

// symbol names fn. Instances, thunks and bound methods go by the function that they stand for.
func (l *lowerer) symbol(fn *ssa.Function) ir.StringID {
	if id, ok := l.symbols[fn]; ok {
		return id
	}
	var symbol string
	obj, declared := fn.Object().(*types.Func)
	switch parent := fn.Parent(); {
	case parent != nil:
		symbol = l.out.Strings[l.symbol(parent)] + "$" + strconv.Itoa(slices.Index(parent.AnonFuncs, fn)+1)
	case declared && (obj.Name() != "init" || obj.Signature().Recv() != nil):
		symbol = l.objectSymbol(obj)
	case fn.Pkg != nil:
		symbol = fn.Pkg.Pkg.Path() + " " + fn.Name()
	}
	l.symbols[fn] = l.intern(symbol)
	return l.symbols[fn]
}

// nameAt returns the variable that the source assigns result number i of the expression at pos to.
func (l *lowerer) nameAt(pos token.Pos, i int) ir.StringID {
	if names := l.names[pos]; i < len(names) {
		return l.intern(names[i])
	}
	return 0
}
