package roles

import (
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
)

// An Episode is all that one live entry point does about a change of policy.
type Episode struct {
	*live.Entry
	Installs []*Install // those that may widen
	Writes   []*Install // every change to policy, rollbacks too
	Ledger   []*LedgerOp
	Calls    []valueflow.Ref // every call that was passed on the way
}

// Episodes returns an episode for each live entry point that may widen what is enforced.
func (r *Roles) Episodes() []*Episode {
	if r.episodes != nil {
		return r.episodes
	}
	r.episodes = []*Episode{}
	for _, entry := range r.Entries {
		// Only a record shows that an API with no telling name is for running tools.
		needsRecord := entry.Kind == live.Exported && !r.Strict
		if !r.installers().ReachedBy(entry.Func) || r.isPartOfOthers(entry) || needsRecord && !r.KeepsRecords(entry.Func) {
			continue
		}
		e := r.Episode(entry)
		e.Installs = slices.DeleteFunc(e.Installs, func(in *Install) bool { return e.isSetUp(in) || needsRecord && !e.namesRecordOf(in) })
		if len(e.Installs) > 0 {
			r.episodes = append(r.episodes, e)
		}
	}
	return r.episodes
}

// isPartOfOthers reports whether an entry is only called by live code that is in sight, which knows more of its arguments.
func (r *Roles) isPartOfOthers(entry *live.Entry) bool {
	callers := entry.Func.Callers
	return entry.Kind == live.Stored && len(callers) > 0 && !slices.ContainsFunc(callers, func(call *program.Value) bool {
		return call.IsOpaque() || (!r.IsLive(call) || r.isOnlyCalledBack(call.Func())) && !r.isSeam(call, entry.Func)
	})
}

// isSeam reports whether a call reaches a plain helper through a private field, which lets tests replace it.
// That is no more a callback than a direct call would be.
func (r *Roles) isSeam(call *program.Value, helper *program.Func) bool {
	if call.Op != ir.Apply || helper.Parent != nil || helper.Receiver() != nil || helper.Pkg != call.Func().Pkg || names.MentionsWidening(helper.Name()) {
		return false
	}
	field := r.PlaceOf(call.Args[0]).Path.LastField()
	return field != nil && field.Rest == nil && !token.IsExported(field.Head.Base())
}

func (r *Roles) isOnlyCalledBack(fn *program.Func) bool {
	return slices.ContainsFunc(r.EntriesOf(fn), func(e *live.Entry) bool { return e.Kind != live.Event })
}

// Episode returns what would be installed and recorded if entry were run.
func (r *Roles) Episode(entry *live.Entry) *Episode {
	installers := r.installers()
	e := &Episode{Entry: entry}
	var sites []valueflow.Ref
	r.Descend(entry, func(f *program.Frame) bool { return installers.ReachedBy(f.Callee) || r.queueing().ReachedBy(f.Callee) }, func(ref valueflow.Ref) {
		if installers.Has(ref.Value) {
			sites = append(sites, ref)
		}
		if ref.Value.IsCall() {
			e.Calls = append(e.Calls, ref)
		}
	})
	for _, site := range sites {
		if install := r.installAt(e, site); install != nil {
			if e.Writes = append(e.Writes, install); install.Widens {
				e.Installs = append(e.Installs, install)
			}
		}
	}
	if e.Installs = slices.DeleteFunc(e.Installs, func(in *Install) bool { return r.precedesStart(e, in) }); len(e.Installs) > 0 {
		r.findLedgerOps(e)
	}
	return e
}

func (r *Roles) installers() *program.Sites {
	if r.installSites == nil {
		r.installSites = program.NewSites(r.installCandidates()...)
	}
	return r.installSites
}

// IsConcurrent reports whether two of the episode's installs can run at once.
func (e *Episode) IsConcurrent(in *Install) bool {
	return e.Loop == nil || slices.ContainsFunc(in.At.Frame.Calls(), (*program.Value).IsConcurrent) ||
		slices.ContainsFunc(e.Func.Callers, func(call *program.Value) bool { return call.IsConcurrent() && call.Block.Loop() != nil })
}

// namesRecordOf reports whether the episode plainly keeps a record of the install.
func (e *Episode) namesRecordOf(in *Install) bool {
	return slices.ContainsFunc(e.Ledger, func(op *LedgerOp) bool { return op.IsNamed && op.Describes(in) })
}
