package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
)

// A lockSet has a bit for each lock that a proof has met.
type lockSet uint64

// A lock is known by the field or variable that holds it.
type lock struct {
	field *program.Symbol
	root  *program.Value
}

type locks struct {
	*check.Subject
	bits map[lock]lockSet
}

func newLocks(s *check.Subject) *locks { return &locks{s, map[lock]lockSet{}} }

// areChangedBy reports whether fn only takes or only releases locks, as a lock helper does.
func (l *locks) areChangedBy(fn *program.Func) bool {
	has := func(effect model.Effect) bool {
		return slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return v.IsCall() && l.Row(v, nil, effect) != nil })
	}
	return has(model.Lock) != has(model.Unlock)
}

// at returns the lock that an instruction takes or releases, and which it does.
// A channel of empty structs that is sent to and then received from is a lock as well.
func (l *locks) at(ref valueflow.Ref) (lockSet, model.Effect) {
	v := ref.Value
	if row := l.Row(v, ref.Frame, model.Lock, model.ReadLock, model.Unlock); row != nil {
		return l.bit(ref.With(v.Operand(row.Subject))), row.Effect
	}
	switch {
	case v.Op == ir.Send && isSemaphore(v.Args[0].Type):
		return l.bit(ref.Arg(0)), model.Lock
	case v.IsReceive() && isSemaphore(v.Args[0].Type):
		return l.bit(ref.Arg(0)), model.Unlock
	}
	return 0, ""
}

// isSemaphore reports whether a channel's elements are empty structs.
func isSemaphore(channel *program.Type) bool {
	token := channel.Elem
	if token == nil || token.Kind != ir.Struct {
		return false
	}
	return len(token.Fields) == 0 && !token.IsLibrary()
}

func (l *locks) bit(mutex valueflow.Ref) lockSet {
	place := l.PlaceOf(l.Argument(mutex).Value)
	id := lock{root: place.Root}
	if last := place.Path.LastField(); last != nil {
		id = lock{field: last.Head}
	}
	if l.bits[id] == 0 {
		l.bits[id] = 1 << (len(l.bits) % 64)
	}
	return l.bits[id]
}

// takenOn returns the locks that the functions on the stack of ref take before they lead there.
func (l *locks) takenOn(ref valueflow.Ref) (taken lockSet) {
	for _, on := range valueflow.Stack(ref) {
		for _, v := range on.Value.Func().Values {
			bit, effect := l.at(on.With(v))
			takes := effect == model.Lock || effect == model.ReadLock
			if takes && v.Precedes(on.Value) {
				taken |= bit
			}
		}
	}
	return taken
}
