package ledgerorder

import (
	"cmp"
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/ledger"
)

// maxRecords is how many records an exploration tells apart. An audit log that is written from a hundred
// places would otherwise be explored a hundred times, in a hundred states. Past it, the ways below a call
// that leads only to the ledger are alike, and a trace may name another call of the same ledger.
const maxRecords = 12

// An effect identifies the ledger operations that change the state in the same way.
type effect struct {
	at   *program.Value
	kind ledger.Kind
}

// representative returns the operation that stands for op in a state: past maxRecords, the first with the same effect.
func (x *exploration) representative(op *ledger.Op) *ledger.Op {
	if len(x.records) <= maxRecords {
		return op
	}
	return x.representatives.Get(effect{op.At.Value, op.Kind}, func() *ledger.Op { return op })
}

// A trunk is the call stacks that lead to some goals.
type trunk struct {
	funcs map[*program.Func]bool
	bases map[program.Context]bool
}

func trunkOf(goals []valueflow.Ref) trunk {
	t := trunk{map[*program.Func]bool{}, map[program.Context]bool{}}
	for _, goal := range goals {
		for _, on := range valueflow.Stack(goal) {
			t.funcs[on.Value.Func()], t.bases[on.Frame.Base()] = true, true
		}
	}
	return t
}

func (t trunk) has(f *program.Frame) bool { return t.funcs[f.Callee] && t.bases[f.Base()] }

// branches holds the operations below each call that leaves a trunk, where the ways to them are not told apart.
type branches struct {
	trunk
	exact        map[valueflow.Site]*ledger.Op
	instructions map[*program.Value]bool // of all the operations
	ops          map[program.Context]map[*program.Value]*ledger.Op
	alike        map[program.Context]program.Context      // the first branch into the same function, with the same operations
	byFrame      memo.Map[*program.Frame, *program.Frame] // see branchOf
}

func (x *exploration) branchesOf(t trunk) *branches {
	b := &branches{
		trunk: t, exact: x.ops,
		instructions: map[*program.Value]bool{},
		ops:          map[program.Context]map[*program.Value]*ledger.Op{},
		alike:        map[program.Context]program.Context{},
	}
	var frames []*program.Frame
	for _, op := range x.entry.Ledger {
		b.instructions[op.At.Value] = true
		f := b.branchOf(op.At.Frame)
		if f == nil || x.ops[valueflow.SiteOf(op.At)] == nil {
			continue
		}
		if b.ops[f.Context()] == nil {
			frames, b.ops[f.Context()] = append(frames, f), map[*program.Value]*ledger.Op{}
		}
		b.ops[f.Context()][op.At.Value] = cmp.Or(b.ops[f.Context()][op.At.Value], op)
	}
	firsts := map[*program.Func][]program.Context{}
	sameKind := func(a, b *ledger.Op) bool { return a.Kind == b.Kind }
	for _, f := range frames {
		own, known := f.Context(), firsts[f.Callee]
		if i := slices.IndexFunc(known, func(first program.Context) bool { return maps.EqualFunc(b.ops[first], b.ops[own], sameKind) }); i >= 0 {
			b.alike[own] = known[i]
		} else {
			firsts[f.Callee] = append(known, own)
		}
	}
	return b
}

// branchOf returns the outermost frame of a stack that is off the trunk, or nil.
func (b *branches) branchOf(f *program.Frame) *program.Frame {
	if f == nil {
		return nil
	}
	return b.byFrame.Get(f, func() *program.Frame {
		if outer := b.branchOf(f.Caller); outer != nil || b.has(f) {
			return outer
		}
		return f
	})
}

// contextOf returns one context for all the frames below branches that are alike.
func (b *branches) contextOf(f *program.Frame) program.Context {
	branch := b.branchOf(f)
	if branch == nil {
		return f.Context()
	}
	return cmp.Or(b.alike[branch.Context()], branch.Context())
}

// opAt returns the operation of the exploration that an instruction is, or nil.
func (b *branches) opAt(ref valueflow.Ref) *ledger.Op {
	if !b.instructions[ref.Value] {
		return nil
	}
	return cmp.Or(b.exact[valueflow.SiteOf(ref)], b.ops[b.branchOf(ref.Frame).Context()][ref.Value])
}
