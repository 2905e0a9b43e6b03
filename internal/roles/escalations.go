package roles

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/inventory"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/live"
)

// An Escalation holds the changes to policy and the ledger operations that one live entry point may make.
type Escalation struct {
	*live.Entry
	Installs []*install.Install // those that may widen
	Writes   []*install.Install // every change to policy, rollbacks too
	Ledger   []*ledger.Op
	Records  map[*install.Install][]*ledger.Op // the operations that describe each of Installs

	recordsItself bool // see recordsInPackage
	judged        map[valueflow.Site]inventory.Record
}

// Escalations returns one for each entry point that may widen what is enforced, whether or not the run is strict.
func (r *Roles) Escalations() []*Escalation {
	if r.escalations != nil {
		return r.escalations
	}
	all := []*Escalation{}
	for _, entry := range slices.Concat(r.Entries, r.decisionEntries()) {
		if !r.Installer.MayInstall(entry.Func) || r.isPartOfOthers(entry) {
			continue
		}
		entry = r.promoted.Get(entry, func() *live.Entry { return cmp.Or(r.asGrantingAPI(entry), entry) })
		if entry.Kind == live.Exported && !r.Strict && !r.recordsInPackage(entry.Func) {
			continue
		}
		// The memo outlives a rule that runs out of budget here, so the next rule resumes the work.
		e := r.escalated.Get(entry, func() *Escalation { return r.escalationOf(entry) })
		e.Installs = slices.DeleteFunc(e.Installs, func(in *install.Install) bool {
			isHidden := !r.Strict && e.IsStrictOnly(in)
			return isHidden || e.onlyNarrows(in)
		})
		if r.review(e); len(e.Installs) > 0 {
			all = append(all, e)
		}
	}
	r.escalations = all
	return all
}

// escalationOf returns what would be installed and recorded if entry were run.
func (r *Roles) escalationOf(entry *live.Entry) *Escalation {
	e := &Escalation{Entry: entry, Writes: r.Installer.InstallsOf(entry), Records: map[*install.Install][]*ledger.Op{}}
	for _, in := range e.Writes {
		if in.Widens {
			e.Installs = append(e.Installs, in)
		}
	}
	if len(e.Installs) == 0 {
		return e
	}
	e.Ledger = r.Ledgers.OpsOf(entry)
	e.recordsItself = entry.Kind == live.Exported && r.recordsInPackage(entry.Func)
	for _, in := range e.Installs {
		for _, op := range e.Ledger {
			if r.Ledgers.Describes(op, in) {
				e.Records[in] = append(e.Records[in], op)
			}
		}
	}
	return e
}

// IsStrictOnly reports whether an install is judged only in a strict run.
// An exported function with no telling name is assumed to be set-up code, unless it records the grant itself.
func (e *Escalation) IsStrictOnly(in *install.Install) bool {
	switch {
	case in.Resolves:
		return true
	case e.Kind != live.Exported:
		return false
	case !e.recordsItself:
		return true
	}
	return !e.namesRecordOf(in) && !e.storesRecordOf(in)
}

// onlyNarrows reports whether an install stacks a filter, which cannot widen, and the program does not treat that as a grant.
func (e *Escalation) onlyNarrows(in *install.Install) bool {
	return in.Stacks && !in.IsEscalation() && !e.namesRecordOf(in)
}

func (e *Escalation) namesRecordOf(in *install.Install) bool {
	return slices.ContainsFunc(e.Records[in], func(op *ledger.Op) bool { return op.IsNamed })
}

// storesRecordOf reports whether the grant of an install is also written to a database, or to a file that is synced.
func (e *Escalation) storesRecordOf(in *install.Install) bool {
	syncs := slices.ContainsFunc(e.Ledger, func(op *ledger.Op) bool { return op.Kind == ledger.Syncs })
	return slices.ContainsFunc(e.Records[in], func(op *ledger.Op) bool {
		if op.Kind == ledger.Stores || op.Kind == ledger.Stages {
			return true
		}
		return syncs && op.Kind > ledger.Stages
	})
}

// Level returns the lower of the levels of the entry point and of one of its installs.
func (e *Escalation) Level(in *install.Install) evidence.Level {
	return min(e.Evidence.Level(), in.Level)
}

// IsConcurrent reports whether an install can run twice at once.
func (e *Escalation) IsConcurrent(in *install.Install) bool {
	if e.Loop == nil || slices.ContainsFunc(in.At.Frame.Calls(), (*program.Value).IsConcurrent) {
		return true
	}
	return slices.ContainsFunc(e.Func.Callers, func(call *program.Value) bool { return call.IsConcurrent() && call.Block.Loop() != nil })
}
