package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/ledger"
)

// section is the state of a path: which locks have been held without a break since each earlier step.
type section struct {
	held, sinceRecord, sinceRead lockSet
	atRecord, atRead             lockSet
	record                       *ledger.Op
	read                         *program.Value
}

// swapRace finds two escalations that can interleave between the record, or the read of the old rules, and the install.
func swapRace(p *proof) *flaw {
	if !p.mayInterleave() || len(p.records) == 0 {
		return nil
	}
	l := newLocks(p.Subject)
	for _, at := range p.sections(l, p.install.Grant.Policy) {
		if found := p.race(at, l); found != nil {
			return found
		}
	}
	return nil
}

func (p *proof) mayInterleave() bool { return !p.install.Atomic && p.entry.IsConcurrent(p.install) }

// sections returns the states in which the install can be reached, given the reads of the old rules.
func (p *proof) sections(l *locks, reads []*valueflow.Step) (arrivals []section) {
	goals, isRead := []valueflow.Ref{p.install.At}, map[valueflow.Site]bool{}
	for _, read := range reads {
		goals, isRead[valueflow.SiteOf(read.Ref)] = append(goals, read.Ref), true
	}
	run(newExplorer(p.exploration, func(ref valueflow.Ref, op *ledger.Op, at section) []typestate.Outcome[section] {
		switch bit, effect := l.at(ref); {
		case effect == model.Lock:
			at.held |= bit
		case effect == model.Unlock:
			at.held, at.sinceRecord, at.sinceRead = at.held&^bit, at.sinceRecord&^bit, at.sinceRead&^bit
		case p.isInstall(ref):
			arrivals = append(arrivals, at)
		case op != nil && op.Content != nil && op.Kind != ledger.Remembers:
			at.record, at.atRecord, at.sinceRecord = op, at.held, at.held
			return outcomes(ref, at, at)
		case at.read == nil && isRead[valueflow.SiteOf(ref)]:
			at.read, at.atRead, at.sinceRead = ref.Value, at.held, at.held
		default:
			return nil
		}
		return typestate.Stay(at)
	}, l.areChangedBy, goals...), p.entry, section{})
	return arrivals
}

func (p *proof) race(at section, l *locks) *flaw {
	if at.record == nil {
		return nil
	}
	if at.read == nil && p.readsBack(at.record) {
		return nil // an install that reads the ledger back takes whatever is the latest
	}
	f := &flaw{
		rule:   "swap-race",
		record: at.record,
		remedy: "Hold one mutex from reading the old rules, through the record, until the new rules are in place.",
	}
	// A lock that only the ledger's own methods take is not the caller's, and does not count as released.
	released := at.atRecord & (l.takenOn(p.install.At) | at.held)
	switch {
	case p.install.Replaces && at.read != nil && at.sinceRead == 0:
		f.message = fmt.Sprintf("%s from a copy that was read under no lock that is still held, so one of two concurrent grants can be lost", p.change())
		f.before.Add(at.read, "the old rules are read here, and another grant can follow before they are replaced")
	case at.sinceRecord != 0:
		return nil
	case released != 0:
		f.message = fmt.Sprintf("%s after the lock held for %s is released, so two grants can take effect in another order than they were recorded", p.change(), p.recordName(at.record))
		f.before = p.traceTo(at.record, "the record is written under a lock that does not last until the change")
	case p.install.Replaces && at.read == nil:
		f.message = fmt.Sprintf("%s, and no lock covers both that and %s, so the rules in force can differ from the last record", p.change(), p.recordName(at.record))
		f.before = p.traceTo(at.record, "another caller can record and install right after this")
	default:
		return nil
	}
	return f
}

// readsBack reports whether the install takes its rules from the file of a record, once that is written.
func (p *proof) readsBack(record *ledger.Op) bool {
	return p.Ledgers.IsReadBy(record, p.install) && slices.ContainsFunc(p.install.Grant.Inputs, func(leaf *valueflow.Step) bool {
		read := leaf.With(leaf.Site())
		return p.Row(read.Value, read.Frame, model.ReadFile, model.Open) != nil && valueflow.Precedes(record.At, read)
	})
}
