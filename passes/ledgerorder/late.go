package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/policy"
)

// late finds a record that is written after the install, or by defer or go.
func late(p *proof) *flaw {
	f := &flaw{
		rule:   "ledger-late",
		remedy: "Write the record first, in the same goroutine, return if that fails, and only then change the rules.",
	}
	if at, ok := p.arrival(detached); ok {
		f.record = at.op
		f.message = fmt.Sprintf("%s without waiting for the record that %s writes in another goroutine", p.change(), p.recordName(at.op))
		f.before = p.traceTo(at.op, "the record is written here, at some later time")
		return f
	}
	if p.later == nil {
		return nil
	}
	if p.isHiddenUntilRecorded() {
		p.arrivals = nil
		return nil
	}
	f.record = p.later
	f.message = fmt.Sprintf("%s before %s has recorded the grant, so a crash or a failed write leaves access that no record shows", p.change(), p.recordName(p.later))
	f.after = p.traceTo(p.later, "only now is the grant recorded")
	return f
}

// exposure is the state of a path that installs first.
type exposure struct {
	progress
	held   lockSet // of the locks that every decision takes
	hiding lockSet // those that have been held since the install
	open   bool    // the install is in force and has no durable record
}

// isUnsettled reports whether the install has yet to be recorded or rolled back.
func (at exposure) isUnsettled() bool { return at.open || at.stage == failed }

// isHiddenUntilRecorded reports whether no decision can see the grant before it is durable or rolled back.
func (p *proof) isHiddenUntilRecorded() bool {
	if p.install.Kernel || p.install.Cell == nil {
		return false
	}
	l := newLocks(p.Subject)
	guarding, hidden := l.takenByEveryDecision(p.install.Cell), true
	if guarding == 0 {
		return false
	}
	var goals []valueflow.Ref
	rollbacks, canUndo := map[valueflow.Site]bool{}, false
	for _, w := range p.entry.Writes {
		if goals = append(goals, w.At); !p.isInstall(w.At) && w.Cell == p.install.Cell {
			// A rollback may be skipped where the entry was there before, so it is enough that one can follow.
			rollbacks[valueflow.SiteOf(w.At)], canUndo = true, canUndo || valueflow.Precedes(p.later.At, w.At)
		}
	}
	x := newExplorer(p.exploration, func(ref valueflow.Ref, op *ledger.Op, at exposure) (results []typestate.Outcome[exposure]) {
		switch bit, effect := l.at(ref); {
		case !hidden:
			return []typestate.Outcome[exposure]{} // one exposed path settles it, so the others end here
		case effect == model.Lock:
			at.held |= bit & guarding
		case effect == model.Unlock:
			at.held, at.hiding = at.held&^bit, at.hiding&^bit
		case p.isInstall(ref):
			at.open, at.hiding, at.progress = true, at.held, progress{}
		case rollbacks[valueflow.SiteOf(ref)] && at.isUnsettled():
			hidden, at.open = hidden && at.hiding != 0, false
		case at.open && op != nil:
			for _, o := range p.advance(ref, at.progress, op) {
				next := at
				awaitsRollback := o.State.stage == failed && canUndo
				next.progress, next.open = o.State, o.State.stage != durable && !awaitsRollback
				results = append(results, typestate.Outcome[exposure]{State: next, Status: o.Status})
			}
			return results
		default:
			return nil
		}
		if at.open && at.hiding == 0 {
			hidden = false
		}
		return typestate.Stay(at)
	}, l.areChangedBy, goals...)
	ends := run(x, p.entry, exposure{})
	return hidden && !slices.ContainsFunc(ends, func(o typestate.Outcome[exposure]) bool { return o.State.open })
}

func (l *locks) takenByEveryDecision(cell *policy.Cell) lockSet {
	common := ^lockSet(0)
	for _, read := range l.Policy.Reads {
		namesCell := read.Value.Op == ir.Field || read.Value.Op == ir.Global
		if !namesCell || read.Value.Symbol != cell.Symbol {
			continue
		}
		taken := l.takenOn(read.Ref)
		reader := read.Value.Func() // policy that is declared has no decision
		if read.Decision != nil {
			reader = read.Decision.Func
		}
		if callers := reader.Callers; taken == 0 && len(callers) > 0 {
			taken = ^lockSet(0)
			for _, call := range slices.DeleteFunc(slices.Clone(callers), (*program.Value).IsOpaque) {
				taken &= l.takenOn(valueflow.Ref{Value: call})
			}
		}
		common &= taken
	}
	return common
}
