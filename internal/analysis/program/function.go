package program

import (
	"go/token"
	"iter"
	"strings"

	"github.com/policylint/policylint/internal/analysis/memo"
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

	lowered    *ir.Func
	firstID    int32 // of its values
	users      *userIndex
	targets    map[*Value][]*Func
	soleValues memo.Map[*Value, *Value]
	passers    memo.Map[*Value, *passers] // by parameter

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
func (fn *Func) Pos() ir.Position { return fn.Pkg.Position(fn.lowered.Pos) }

// Receiver returns the receiver of a method, or nil.
func (fn *Func) Receiver() *Value {
	if !fn.lowered.Method {
		return nil
	}
	return fn.Params[0]
}

// ReturnsError reports whether the last result of fn is an error.
func (fn *Func) ReturnsError() bool {
	return fn.ReturnsStatus() && fn.Results[len(fn.Results)-1].IsError()
}

// ReturnsStatus reports whether the last result of fn is an error or an errno.
func (fn *Func) ReturnsStatus() bool {
	return len(fn.Results) > 0 && fn.Results[len(fn.Results)-1].IsStatus()
}

// IsExported reports whether code outside the program could call fn by name.
func (fn *Func) IsExported() bool { return token.IsExported(fn.Name()) && fn.Pkg.Name != "main" }

// IsStart reports whether fn is main or an initializer.
func (fn *Func) IsStart() bool {
	return fn.IsInitializer() || fn.Symbol.Name == "main" && fn.Pkg.Name == "main"
}

// IsInitializer reports whether fn is an init function, or sets the variables of its package.
func (fn *Func) IsInitializer() bool {
	return fn.Parent == nil && fn.Symbol.isInitializer()
}

func (s *Symbol) isInitializer() bool { return s.Name == "init" || strings.HasPrefix(s.Name, "init#") }
