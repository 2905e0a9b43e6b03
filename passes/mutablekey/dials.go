package mutablekey

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A history is the backward slice, through all callers, of the destination that an instruction is given.
type history struct {
	at      valueflow.Ref
	steps   []*valueflow.Step
	byValue map[*program.Value][]*valueflow.Step
}

// historyOf slices back from an operand of at. The history of an address ends at the lookup that is judged.
func (h *hosts) historyOf(at, operand valueflow.Ref) *history {
	return h.historyUntil(at, operand, h.resolves)
}

func (h *hosts) historyUntil(at, operand valueflow.Ref, ends func(*valueflow.Step) bool) *history {
	found := &history{at: at, byValue: map[*program.Value][]*valueflow.Step{}}
	h.Slice(valueflow.Query{Derive: true, Ascend: true, Admit: h.CarriesDestination, Visit: func(s *valueflow.Step) bool {
		found.steps, found.byValue[s.Value] = append(found.steps, s), append(found.byValue[s.Value], s)
		if s.Value.IsReceiver() && s.Frame == nil && !h.isMadeForRequest(s.Value) {
			return false // what a long-lived object holds comes from no request
		}
		return !ends(s) && h.Row(s.Site(), nil, model.ReadFile, model.Open, model.Egress, model.Claim) == nil
	}}, operand)
	return found
}

// isMadeForRequest reports whether an object is made while tools run, as the state of one connection is.
func (h *hosts) isMadeForRequest(object *program.Value) bool {
	return slices.ContainsFunc(h.PointsTo(valueflow.Ref{Value: object}), func(l *pointsto.Location) bool {
		return l.Object.Kind == pointsto.Allocated && h.IsLive(l.Object.Site)
	})
}

// exit returns the instruction, in the outermost function of a step, through which the value flows on towards p.at.
func (p *history) exit(s *valueflow.Step) *program.Value {
	fn := valueflow.Outermost(s.Ref).Func()
	for ; s.From != nil; s = s.From {
		inner := valueflow.Outermost(s.From.Ref).Func()
		switch {
		case inner == fn:
		case s.Reader() != nil && s.Reader().IsCall():
			return valueflow.Outermost(s.With(s.Reader()))
		case inner.Parent == fn && len(inner.Makers) > 0:
			return inner.Makers[0]
		default:
			return valueflow.Outermost(s.Ref)
		}
	}
	return valueflow.Outermost(p.at)
}

// A dial is a call that connects to a name or an address, or that has a proxy library do so.
type dial struct {
	*history
	relayed  []*program.Func // for a proxy library, the callbacks that are asked first
	rewrites history         // where the hosts come from that are put into the URL of its request
	isPinned bool            // it may be given an address from a lookup that is judged
}

// findDials lists the dials in the order of the source.
func (h *hosts) findDials() {
	isJudged := func(s *valueflow.Step) bool { return h.isJudgedLookup(s.Site()) }
	calls := h.Calls(model.Egress)
	for v := range h.Values() {
		if isOwnMethod := v.Op == ir.Invoke && v.Symbol.Pkg != nil; isOwnMethod || v.Op == ir.Apply {
			calls = append(calls, v)
		}
	}
	h.dialling = program.NewSites(slices.DeleteFunc(calls, func(call *program.Value) bool { return h.PossibleRow(call, model.Egress) == nil })...)
	for _, call := range h.dialling.All {
		at, to := valueflow.Ref{Value: call}, call.Data(h.PossibleRow(call, model.Egress))[0]
		if !canNameDestination(to.Type) || h.needsMissingFunc(call) {
			continue
		}
		d := &dial{history: h.historyUntil(at, at.With(to), isJudged)}
		d.findRewrites(h, isJudged)
		d.isPinned = slices.ContainsFunc(slices.Concat(d.steps, d.rewrites.steps), isJudged)
		h.dials = append(h.dials, d)
	}
	for _, call := range h.Calls(model.Relay) {
		h.dials = append(h.dials, &dial{history: &history{at: valueflow.Ref{Value: call}}, relayed: call.Callbacks()})
	}
	slices.SortStableFunc(h.dials, func(a, b *dial) int {
		p, q := a.at.Value.Pos(), b.at.Value.Pos()
		return cmp.Or(cmp.Compare(p.Package, q.Package), cmp.Compare(p.File, q.File), cmp.Compare(p.Line, q.Line))
	})
}

func canNameDestination(t *program.Type) bool {
	return t.Kind == ir.String || t.In(model.Request) || t.Source() == model.Destination
}

// findRewrites finds the stores by which a request is sent elsewhere than it says.
//
//	req.URL.Host = target
func (d *dial) findRewrites(h *hosts, ends func(*valueflow.Step) bool) {
	for _, s := range d.steps {
		if s.Path != nil || !s.Value.Type.In(model.Request) {
			continue
		}
		for _, w := range h.WritesTo(s.Value) {
			if w.Value != nil && isURLOfRequest(w.Path.LastField()) {
				d.rewrites.steps = append(d.rewrites.steps, h.historyUntil(s.With(w.At), s.With(w.Value), ends).steps...)
			}
		}
	}
}

// isURLOfRequest reports whether a path starts with the field of a request that says where it is sent.
func isURLOfRequest(field *valueflow.Path) bool {
	if field == nil {
		return false
	}
	return field.Head.Is("net/url", "URL.Host") || field.Head.Is("net/http", "Request.URL")
}

// isRelayOf reports whether v is the request about which a proxy library asks before it dials.
func (d *dial) isRelayOf(v *program.Value) bool {
	return v.Op == ir.Param && slices.Contains(d.relayed, v.Func())
}

// needsMissingFunc reports whether a call is the default for a nil func value, and so never runs because every caller passes one.
func (h *hosts) needsMissingFunc(call *program.Value) bool {
	return slices.ContainsFunc(call.Block.AllControls(), func(e program.Edge) bool {
		cond := e.From.Condition()
		if cond.Op != ir.Binary || cond.Args[0].Type.Kind != ir.Signature || e.True != (cond.Text() == "==") {
			return false
		}
		origins := h.OriginsBy(valueflow.Query{Ascend: true}, valueflow.Ref{Value: cond.Args[0].Plain()})
		return !slices.ContainsFunc(origins, func(s *valueflow.Step) bool { return s.Value.Op != ir.Closure && s.Value.Op != ir.Bound })
	})
}
