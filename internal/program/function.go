package program

import (
	"go/token"
	"iter"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/finding"
	"github.com/policylint/policylint/internal/ir"
)

// A Func is a first-party function, method or function literal.
type Func struct {
	Symbol   *Symbol
	Pkg      *Package
	Parent   *Func // the function around a literal
	Params   []*Value
	FreeVars []*Value
	Results  []*Type
	Values   []*Value
	Blocks   []*Block
	Returns  []*Value
	Callers  []*Value // calls that may run it, among them library calls that are given it
	Makers   []*Value // the places where it is taken as a value

	lowered *ir.Func
	users   [][]*Value
	targets map[*Value][]*Func

	hasShapes, hasControls bool // see blockShape
}

// A Block is a basic block.
type Block struct {
	Func   *Func
	Index  int
	Values []*Value
	Preds  []*Block
	Succs  []*Block

	shape *blockShape
}

// Last returns the instruction that ends b, or nil if b is empty.
func (b *Block) Last() *Value {
	if len(b.Values) == 0 {
		return nil
	}
	return b.Values[len(b.Values)-1]
}

// Condition returns what b branches on, or nil.
func (b *Block) Condition() *Value {
	if len(b.Succs) != 2 {
		return nil
	}
	return b.Last().Args[0]
}

// Values yields every instruction of the program that can run.
func (p *Program) Values() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for _, fn := range p.Funcs {
			for _, v := range fn.Values {
				if !yield(v) {
					return
				}
			}
		}
	}
}

// Outermost returns the declared function that fn is, or lies in.
func (fn *Func) Outermost() *Func {
	for fn.Parent != nil {
		fn = fn.Parent
	}
	return fn
}

// Name returns the declared name, without a receiver; a literal has none.
func (fn *Func) Name() string {
	if fn.Parent != nil {
		return ""
	}
	return fn.Symbol.Base()
}

// String names fn, or the declaration that it lies in.
func (fn *Func) String() string { return fn.Outermost().Symbol.String() }

// Pos returns the place of the declaration; a method wrapper has none.
func (fn *Func) Pos() finding.Position { return fn.Pkg.Position(fn.lowered.Pos) }

// Receiver returns the receiver of a method, or nil.
func (fn *Func) Receiver() *Value {
	if !fn.lowered.Method {
		return nil
	}
	return fn.Params[0]
}

// IsExported reports whether code outside the program could call fn by name.
func (fn *Func) IsExported() bool { return token.IsExported(fn.Name()) && fn.Pkg.Name != "main" }

// IsStart reports whether fn is main or an initializer.
func (fn *Func) IsStart() bool {
	name := fn.Symbol.Name
	return fn.Parent == nil && (name == "init" || strings.HasPrefix(name, "init#") || name == "main" && fn.Pkg.Name == "main")
}

func (p *Program) linkFunc(pkg *Package, in *ir.Func, siblings []*Func) {
	fn := &Func{Symbol: p.symbolAt(pkg, in.Symbol), Pkg: pkg, lowered: in}
	fn.Symbol.Func, fn.Symbol.Pos = fn, fn.Pos()
	if in.Parent != 0 {
		fn.Parent = siblings[in.Parent-1]
	}
	for _, result := range in.Results {
		fn.Results = append(fn.Results, pkg.types[result])
	}
	p.Funcs = append(p.Funcs, fn)

	values := make([]Value, len(in.Instrs))
	pointers := make([]*Value, len(values)+len(in.Args))
	args := pointers[len(values):]
	for i, arg := range in.Args {
		args[i] = &values[arg]
	}
	fn.Values = pointers[:len(values):len(values)]
	for i := range in.Instrs {
		instr, v := &in.Instrs[i], &values[i]
		*v = Value{Op: instr.Op, Mode: instr.Mode, Type: pkg.types[instr.Type], index: int32(i)}
		v.Args, args = args[:instr.Arity:instr.Arity], args[instr.Arity:]
		fn.Values[i] = v
		switch v.Op {
		case ir.Global, ir.Closure, ir.Bound, ir.Field, ir.Call, ir.Invoke:
			v.Symbol = p.symbolAt(pkg, instr.Text)
			if v.Op == ir.Global && instr.Pos.Line != 0 {
				v.Symbol.Pos = pkg.Position(instr.Pos)
			}
		case ir.Param:
			fn.Params = append(fn.Params, v)
		case ir.FreeVar:
			fn.FreeVars = append(fn.FreeVars, v)
		case ir.Return:
			fn.Returns = append(fn.Returns, v)
		}
	}
	fn.linkBlocks()
	for _, ret := range fn.Returns {
		ret.unspill()
	}
	fn.users = nil
}

// unspill makes a return name its results. In a function that defers, go/ssa passes them
// through variables, which matters only if a deferred literal can change those.
func (ret *Value) unspill() {
	for i, result := range ret.Args {
		if result.Op != ir.Load || result.Args[0].Op != ir.Alloc || result.Block != ret.Block {
			continue
		}
		variable := result.Args[0]
		var last *Value
		for _, v := range ret.Block.Values {
			if v.Op == ir.Store && v.Args[0] == variable && v.index < result.index {
				last = v
			}
		}
		if last != nil && !slices.ContainsFunc(variable.Users(), func(user *Value) bool { return user.Op != ir.Load && (user.Op != ir.Store || user.Args[0] != variable) }) {
			ret.Args[i] = last.Args[1]
		}
	}
}

func (fn *Func) linkBlocks() {
	blocks := make([]Block, len(fn.lowered.Blocks))
	resolve := func(ids []int32) []*Block {
		out := make([]*Block, len(ids))
		for i, id := range ids {
			out[i] = &blocks[id]
		}
		return out
	}
	var start int32
	for i, in := range fn.lowered.Blocks {
		b := &blocks[i]
		*b = Block{Func: fn, Index: i, Values: fn.Values[start:in.End:in.End], Preds: resolve(in.Preds), Succs: resolve(in.Succs)}
		for _, v := range b.Values {
			v.Block = b
		}
		fn.Blocks = append(fn.Blocks, b)
		start = in.End
	}
	// Only a recovered panic reaches go/ssa's recover block, and its return says nothing new.
	fn.Returns = slices.DeleteFunc(fn.Returns, func(ret *Value) bool { return ret.Block.Index > 0 && len(ret.Block.Preds) == 0 })
}
