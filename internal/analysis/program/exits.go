package program

import (
	"slices"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// CutExits ends each block at a call that never returns; otherwise log.Fatal would look like a way on.
func (p *Program) CutExits() {
	var exits []*Value
	for v := range p.Values() {
		if v.Op == ir.Call && v.Symbol.Row(model.Exit) != nil {
			exits = append(exits, v)
		}
	}
	for _, fn := range p.Funcs {
		if fn.neverReturns() {
			exits = append(exits, fn.Callers...)
		}
	}
	for len(exits) > 0 {
		call := exits[0]
		exits = exits[1:]
		fn := call.Func()
		if call.Mode&(ir.Go|ir.Defer) != 0 || !slices.Contains(call.Block.Values, call) {
			continue
		}
		returned := len(fn.Returns) > 0
		call.Block.endAt(call)
		if returned && fn.neverReturns() {
			exits = append(exits, fn.Callers...)
		}
	}
}

// neverReturns leaves out a function that defers, which may recover.
func (fn *Func) neverReturns() bool {
	return len(fn.Returns) == 0 && !slices.ContainsFunc(fn.Values, func(v *Value) bool { return v.Mode&ir.Defer != 0 })
}

func (b *Block) endAt(last *Value) {
	kept := slices.Index(b.Values, last) + 1
	b.Func.Returns = slices.DeleteFunc(b.Func.Returns, func(ret *Value) bool { return slices.Contains(b.Values[kept:], ret) })
	b.Values = b.Values[:kept]
	succs := b.Succs
	b.Succs = nil
	for _, s := range succs {
		s.removePred(b)
	}
}

func (b *Block) removePred(pred *Block) {
	i := slices.Index(b.Preds, pred)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, v := range b.Values {
		if v.Op == ir.Phi {
			v.Args = slices.Delete(v.Args, i, i+1)
		}
	}
	if len(b.Preds) == 0 {
		b.endAt(nil)
	}
}
