package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/tool"
)

// relays holds the decisions, and the functions that hand a request down to one or act on its verdict.
type relays struct {
	*Enforcement
	funcs    []*program.Func
	decision map[*program.Func]*Decision // the first that each leads to
	ascended map[*program.Func]bool
	carries  map[*program.Value]bool // the values that the subject of a check is taken from
}

// findRelays goes up from each decision for as long as the request comes from a caller, or the verdict goes back to one.
func (r *Enforcement) findRelays() *relays {
	rs := &relays{
		Enforcement: r,
		decision:    map[*program.Func]*Decision{},
		ascended:    map[*program.Func]bool{},
		carries:     map[*program.Value]bool{},
	}
	for _, d := range r.Decisions {
		rs.add(d.Func, d)
	}
	for _, d := range r.Decisions {
		rs.ascend(d.Func)
		for _, check := range d.Checks {
			rs.followRequest(valueflow.Outermost(r.Argument(check.Subject)))
		}
	}
	return rs
}

func (rs *relays) add(fn *program.Func, d *Decision) {
	if rs.decision[fn] == nil {
		rs.funcs, rs.decision[fn] = append(rs.funcs, fn), d
	}
}

// ascend adds the callers of a relay.
func (rs *relays) ascend(fn *program.Func) {
	if rs.ascended[fn] {
		return
	}
	rs.ascended[fn] = true
	for _, call := range fn.Callers {
		if len(call.Targets()) == 0 || live.IsDispatch(call) || rs.isForSetting(call, rs.decision[fn]) {
			continue
		}
		if call.Op == ir.Invoke && tool.IsExtensionPoint(call.Args[0].Type) {
			continue // what a tool returns is its result, and no verdict
		}
		rs.add(call.Func(), rs.decision[fn])
		if rs.returnsVerdictOf(call) {
			rs.ascend(call.Func())
		}
	}
}

// isForSetting reports whether a call puts a decision that serves live requests to another use, at set-up.
func (r *Enforcement) isForSetting(call *program.Value, d *Decision) bool {
	if !r.live.IsLiveFunc(d.Func) || r.live.IsLive(call) {
		return false
	}
	bringsRequest := func(param *program.Value) bool { return !param.IsReceiver() && !param.Type.IsContext() }
	return r.live.RunsAtStart(call.Func()) || !slices.ContainsFunc(call.Func().Outermost().Params, bringsRequest)
}

// followRequest goes back from a value of a relay to the parameters that it is taken from, and on to their arguments.
// Each turn of an open loop is assumed to receive its own request, so the search stops there.
func (rs *relays) followRequest(v *program.Value) {
	fn := v.Func()
	if rs.carries[v] || v.Type.IsContext() || rs.decision[fn] == nil {
		return
	}
	rs.carries[v] = true
	for _, operand := range v.Args {
		rs.followRequest(operand)
	}
	for _, write := range rs.WritesTo(v) {
		if write.IsLocal() && write.Value != nil {
			rs.followRequest(write.Value)
		}
	}
	if v.Op != ir.Param && v.Op != ir.FreeVar {
		return
	}
	rs.ascend(fn)
	if v.Op == ir.FreeVar {
		rs.followRequest(v.Binding())
		return
	}
	for _, call := range fn.Callers {
		if loop := call.Block.Loop(); loop != nil && loop.Open {
			continue
		}
		if arg := call.ArgumentFor(v); arg != nil && !call.IsOpaque() {
			rs.followRequest(arg)
		}
	}
}

// isCalledBy reports whether an instruction may call a relay.
func (rs *relays) isCalledBy(v *program.Value) bool {
	return v.IsCall() && slices.ContainsFunc(v.Targets(), func(fn *program.Func) bool { return rs.decision[fn] != nil })
}

// returnsVerdictOf reports whether the function of a call hands its result on, and does not act on it.
func (r *Enforcement) returnsVerdictOf(call *program.Value) bool {
	fn := call.Func()
	result, _ := r.VerdictResult(fn)
	if result < 0 || slices.ContainsFunc(fn.Values, r.Passes) || call.Type.Kind == ir.Invalid {
		return false
	}
	if r.isNamedForVerdict(fn) || fn.Results[result].Kind == ir.Bool {
		return true
	}
	return slices.ContainsFunc(fn.Returns, func(ret *program.Value) bool {
		withinFunc := valueflow.Query{Visit: func(s *valueflow.Step) bool { return s.Frame == nil }}
		return r.Find(withinFunc, valueflow.Ref{Value: ret.Args[result]}, func(s *valueflow.Step) bool { return s.Site() == call }) != nil
	})
}
