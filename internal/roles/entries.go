package roles

import (
	"go/token"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/policy"
)

// asGrantingAPI returns an exported method as an escalation API, or nil. The method must have no caller in the
// program, add its argument to an allowlist, and synchronize, as it has to if it runs while decisions do.
func (r *Roles) asGrantingAPI(entry *live.Entry) *live.Entry {
	fn := entry.Func
	if entry.Kind != live.Exported || r.IsCommand() {
		return nil
	}
	if len(fn.Callers) > 0 || fn.Receiver() == nil {
		return nil
	}
	locks := slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return r.Row(v, nil, model.Lock) != nil })
	isArgument := func(leaf *valueflow.Step) bool { return leaf.Value.Op == ir.Param }
	grants := func(in *install.Install) bool {
		switch {
		case !in.Widens, !in.Extends:
			return false
		case in.Cell == nil, in.Cell.Polarity != policy.Allows:
			return false
		}
		synchronizes := locks || in.At.Value.IsCall()
		return synchronizes && slices.ContainsFunc(in.Grant.Inputs, isArgument)
	}
	if !slices.ContainsFunc(r.Installer.InstallsOf(entry), grants) {
		return nil
	}
	api := &live.Entry{Func: fn, Kind: live.API}
	api.Evidence.Add(evidence.GrantsUnderLock, "it is exported, and adds to what is allowed while decisions may run")
	return api
}

// recordsInPackage reports whether fn, or a function of its package that it calls, plainly makes a record.
func (r *Roles) recordsInPackage(fn *program.Func) bool {
	seen := map[*program.Func]bool{fn: true}
	for queue := []*program.Func{fn}; len(queue) > 0; queue = queue[1:] {
		for _, v := range queue[0].Values {
			if r.Ledgers.IsNamedRecord(v) {
				return true
			}
			if !v.IsCall() {
				continue
			}
			for _, callee := range v.Targets() {
				if seen[callee] || callee.Pkg != fn.Pkg {
					continue
				}
				if r.Installer.MayInstall(callee) || r.Ledgers.MayStore(callee) {
					seen[callee], queue = true, append(queue, callee)
				}
			}
		}
	}
	return false
}

// decisionEntries returns the decisions that no other entry point leads to. A decision runs while its tool does.
func (r *Roles) decisionEntries() (entries []*live.Entry) {
	for _, d := range r.Decisions {
		if r.IsLiveFunc(d.Func) || slices.ContainsFunc(d.Func.Values, r.IsLive) {
			continue
		}
		e := &live.Entry{Func: d.Func}
		e.Evidence.Add(evidence.MayDecide, "it is a decision")
		if d.Level() == evidence.Certain {
			e.Evidence.Add(evidence.Decides, "it judges what the tool asks for")
		}
		entries = append(entries, e)
	}
	return entries
}

// isPartOfOthers reports whether a stored callback is only called by live code that is in sight, which knows more of its arguments.
func (r *Roles) isPartOfOthers(entry *live.Entry) bool {
	if entry.Kind != live.Stored || len(entry.Func.Callers) == 0 {
		return false
	}
	return !slices.ContainsFunc(entry.Func.Callers, func(call *program.Value) bool {
		return !r.isMadeForEvent(call) && !r.isSeam(call, entry.Func)
	})
}

// isMadeForEvent reports whether a call is made by live code in sight that is not itself just a callback or an API.
func (r *Roles) isMadeForEvent(call *program.Value) bool {
	if call.IsOpaque() || !r.IsLive(call) || live.IsDispatch(call) {
		return false
	}
	entries := r.EntriesOf(call.Func())
	return len(entries) == 0 || slices.ContainsFunc(entries, func(e *live.Entry) bool { return e.Kind == live.Event })
}

// isSeam reports whether a call reaches a plain function of its package through a private field, which lets tests replace it.
// That is no more a callback than a direct call would be.
func (r *Roles) isSeam(call *program.Value, helper *program.Func) bool {
	if call.Op != ir.Apply || helper.Pkg != call.Func().Pkg {
		return false
	}
	if helper.Parent != nil || helper.Receiver() != nil || names.MentionsWidening(helper.Name()) {
		return false
	}
	field := r.PlaceOf(call.Args[0]).Path.LastField()
	return field != nil && field.Rest == nil && !token.IsExported(field.Head.Base())
}
