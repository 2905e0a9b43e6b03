package tool

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// ChoiceIn returns the reply whose verdict a block chooses ahead of time. Its Kind is 0 if there is none.
//
//	if !allowed {
//		verdict = nfqueue.NfDrop // this block refuses
//	}
//	queue.SetVerdict(id, verdict)
func (r *Tools) ChoiceIn(b *program.Block) Reply { return r.choices[b] }

// findChoices follows the operands that make a call refuse or continue back to their constants.
func (r *Tools) findChoices() {
	r.choices = map[*program.Block]Reply{}
	for _, call := range r.Calls(model.Continue) {
		r.addChoices(Reply{call, Continues}, r.Row(call, nil, model.Continue))
	}
	for _, call := range r.Calls(model.Refuse) {
		r.addChoices(Reply{call, Refuses}, r.Row(call, nil, model.Refuse))
	}
	for _, w := range r.Settings(model.Refuse) {
		if w.At.Op == ir.Store {
			r.addChoices(Reply{w.At, Refuses}, r.StoreRow(w.At, model.Refuse))
		}
	}
}

func (r *Tools) addChoices(reply Reply, row *model.Row) {
	if row == nil || len(row.When) != 1 {
		return
	}
	condition := row.When[0]
	verdict := reply.At.Operand(condition.Operand)
	if reply.At.Op == ir.Store {
		verdict = reply.At.Args[1]
	}
	r.Slice(valueflow.Query{Ascend: true, Admit: func(s *valueflow.Step) bool {
		if s.Value.Op != ir.Const {
			return true
		}
		if condition.Holds([]int64{s.Value.Int()}, true) {
			for _, b := range choosersOf(s) {
				r.choices[b] = reply
			}
		}
		return false
	}}, valueflow.Ref{Value: verdict})
}

// choosersOf returns the blocks that assign, return or pass the constant at a step. A default, which a branch may yet change, has none.
func choosersOf(constant *valueflow.Step) (blocks []*program.Block) {
	phi := constant.From.Value
	if phi.Op != ir.Phi || !slices.Contains(phi.Args, constant.Value) {
		if reader := constant.Reader(); reader != nil && slices.Contains(reader.Args, constant.Value) {
			return []*program.Block{reader.Block}
		}
		return nil
	}
	for i, pred := range phi.Block.Preds {
		if phi.Args[i] == constant.Value && len(pred.Succs) == 1 {
			blocks = append(blocks, pred)
		}
	}
	return blocks
}
