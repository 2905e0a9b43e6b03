package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
)

// findApprovals finds the handlers that send on a channel on which a request of the tool waits for its verdict.
func (v *serving) findApprovals() {
	var sends []*program.Value
	for _, wait := range v.awaitedVerdicts() {
		channels := v.PointsTo(valueflow.Ref{Value: wait})
		for _, w := range v.Writes {
			if sendsAnswer(w) && v.PointsTo(valueflow.Ref{Value: channelOf(w)}).Overlaps(channels) {
				sends = append(sends, w.At)
			}
		}
	}
	sites := program.NewSites(sends...)
	for _, e := range v.Entries {
		if e.Kind != live.Event || !sites.ReachedBy(e.Func) {
			continue
		}
		if v.LeadsToDecision(e.Func) && v.IsRelay(e.Func) {
			continue // it serves the tool's own requests
		}
		v.Descend(e, func(f *program.Frame) bool { return sites.ReachedBy(f.Callee) && !isForward(f.Call) }, func(ref valueflow.Ref) {
			if sites.Has(ref.Value) {
				data := []valueflow.Ref{ref.Arg(0), ref.Arg(len(ref.Value.Args) - 1)}
				v.grants = append(v.grants, &grant{e.Func, ref, data, "answers a request for approval", e.Evidence.Level()})
			}
		})
	}
}

// sendsAnswer reports whether a write sends something other than a zero, which would refuse.
func sendsAnswer(w *valueflow.Write) bool {
	if w.At.Op != ir.Send && w.At.Op != ir.Select {
		return false
	}
	return w.Value != nil && !w.Value.IsZero()
}

func channelOf(send *valueflow.Write) *program.Value {
	return send.At.Args[max(slices.Index(send.At.Args, send.Value)-1, 0)]
}

// awaitedVerdicts returns the channels from which something is received that can spare a request its refusal.
func (v *serving) awaitedVerdicts() (channels []*program.Value) {
	var conditions []valueflow.Ref
	for _, c := range v.Conditions() {
		if v.IsCommand() && !v.IsLive(c.Value) {
			continue // no tool waits for this verdict
		}
		if c.Polarity != 0 && !c.Bypasses && c.Decision.Level() == evidence.Certain {
			conditions = append(conditions, valueflow.Ref{Value: c.Value})
		}
	}
	waiting := program.NewSites(v.receives()...)
	mayWait := func(value *program.Value) bool {
		call, _ := value.Plain().Source()
		return waiting.RunBy(call)
	}
	mayWaitIn := func(f *program.Frame) bool {
		if !waiting.ReachedBy(f.Callee) {
			return slices.ContainsFunc(f.Call.Args, mayWait)
		}
		// A call that is not told of the request waits for something else, such as a token.
		return f.Caller != nil || slices.ContainsFunc(f.Call.Arguments(), v.MayDescribeRequest)
	}
	admit := func(s *valueflow.Step) bool {
		if s.Frame != nil && !mayWaitIn(s.Frame) {
			return false
		}
		return s.Via != valueflow.Computed || s.From.Value.Op == ir.Binary || s.From.Value.Op == ir.Not
	}
	v.Slice(valueflow.Query{Derive: true, Control: true, Admit: admit, Visit: func(s *valueflow.Step) bool {
		if !s.Value.IsReceive() {
			return true
		}
		if channel := s.Value.Args[0]; !slices.Contains(channels, channel) {
			channels = append(channels, channel)
		}
		return false
	}}, conditions...)
	return channels
}

func (v *serving) receives() (receives []*program.Value) {
	for value := range v.Values() {
		if receivesAnswer(value) {
			receives = append(receives, value)
		}
	}
	return receives
}

// receivesAnswer reports whether an instruction takes data from a channel, and not just a signal or the time.
func receivesAnswer(v *program.Value) bool {
	if !v.IsReceive() {
		return false
	}
	t := v.Args[0].Type.Elem
	if t == nil || t.IsLibrary() {
		return false
	}
	return t.Kind != ir.Struct || len(t.Fields) > 0
}
