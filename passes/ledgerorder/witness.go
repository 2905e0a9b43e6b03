package ledgerorder

import (
	"math/big"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/ledger"
)

// maxRecords is how many records an exploration tells apart. An audit log that is written from a hundred
// places would otherwise be explored a hundred times, in a hundred states. Past it, a trace may name another call of the same ledger.
const maxRecords = 12

// An effect is what the operations have in common that move the state alike.
type effect struct {
	at   *program.Value
	kind ledger.Kind
}

// witness returns the operation that stands for op in a state: past maxRecords, the first with the same effect.
func (x *exploration) witness(op *ledger.Op) *ledger.Op {
	if len(x.records) <= maxRecords {
		return op
	}
	return x.witnesses.Get(effect{op.At.Value, op.Kind}, func() *ledger.Op { return op })
}

// alikeContexts maps each context that leads to records, and to none of the goals, to the first of its function that leads to the same effects.
func (x *exploration) alikeContexts(goals []valueflow.Ref) map[program.Context]program.Context {
	if len(x.records) <= maxRecords {
		return nil
	}
	var frames []*program.Frame
	bits, effects := map[*ledger.Op]int{}, map[program.Context]*big.Int{}
	for _, op := range x.entry.Ledger {
		witness := x.witness(op)
		if bits[witness] == 0 {
			bits[witness] = len(bits) + 1
		}
		for f := op.At.Frame; f != nil; f = f.Caller {
			if effects[f.Context()] == nil {
				frames, effects[f.Context()] = append(frames, f), new(big.Int)
			}
			if set := effects[f.Context()]; x.ops[valueflow.SiteOf(op.At)] != nil {
				set.SetBit(set, bits[witness], 1)
			}
		}
	}
	for _, goal := range goals {
		for f := goal.Frame; f != nil; f = f.Caller {
			delete(effects, f.Context())
		}
	}

	type class struct {
		fn      *program.Func
		effects string
	}
	first, alike := map[class]program.Context{}, map[program.Context]program.Context{}
	for _, f := range frames {
		set := effects[f.Context()]
		if set == nil {
			continue
		}
		id := class{f.Callee, string(set.Bytes())}
		if first[id] == 0 {
			first[id] = f.Context()
		}
		alike[f.Context()] = first[id]
	}
	return alike
}
