package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
)

// A route is the program's own code that may run between a dial and its socket.
type route struct {
	*hosts
	dialers []*program.Func // they make the connection
	hooks   []*program.Func // they are asked about its address
	unknown bool            // a library without a model makes it
	seen    map[*pointsto.Location]bool
}

// resolvesAgain says how well it is shown that a dial connects to whatever its name resolves to, without the test of a lookup.
func (h *hosts) resolvesAgain(d *dial, l *lookup, seen map[*dial]bool) evidence.Level {
	if d.isPinned {
		return evidence.Rejected
	}
	if seen[d] {
		return evidence.Certain
	}
	seen[d] = true
	r, level := h.routeOf(d), evidence.Certain
	if r.unknown {
		level = evidence.Doubtful
	}
	for _, fn := range slices.Concat(r.hooks, r.dialers) {
		level = min(level, h.skipsRules(fn, l))
	}
	for _, fn := range r.dialers {
		for _, inner := range h.dialsBelow(fn) {
			if !slices.ContainsFunc(fn.Params, func(p *program.Value) bool { return !p.IsReceiver() && inner.byValue[p] != nil }) {
				return evidence.Rejected // it dials what it has kept, and not the name that it is given
			}
			level = min(level, h.resolvesAgain(inner, l, seen))
		}
	}
	return level
}

// skipsRules says how well it is shown that fn does not apply the rules by which a lookup is judged.
// Other rules of the same polarity may be a copy of those.
func (h *hosts) skipsRules(fn *program.Func, l *lookup) evidence.Level {
	if program.NewSites(l.by.test).ReachedBy(fn) {
		return evidence.Rejected
	}
	if l.by.check == nil && program.NewSites(h.Calls(model.Classify)...).ReachedBy(fn) {
		return evidence.Rejected
	}
	level := evidence.Certain
	for _, other := range h.judgements {
		if !program.NewSites(other.test).ReachedBy(fn) {
			continue
		}
		if l.by.check == nil {
			return evidence.Rejected
		}
		if field := h.rulesOf(other); field != nil && field == h.rulesOf(l.by) {
			return evidence.Rejected
		}
		if resembles(other, l.by.check) {
			level = evidence.Doubtful
		}
	}
	return level
}

// resembles reports whether a judgement has the polarity of a check. A test for a class of address denies.
func resembles(j *judgement, c *policy.Check) bool {
	if j.check == nil {
		return c.Polarity == policy.Denies
	}
	return j.check.Polarity == c.Polarity
}

// rulesOf returns the field or variable that holds the rules of a judgement, or nil.
func (h *hosts) rulesOf(j *judgement) *program.Symbol {
	if j.check == nil || j.check.Rules.Value == nil {
		return nil
	}
	read := h.Find(valueflow.Query{Ascend: true}, j.check.Rules, func(s *valueflow.Step) bool { return h.Policy.Cell(s.Value.Symbol) != nil })
	if read == nil {
		return nil
	}
	return read.Value.Symbol
}

// dialsBelow returns the dials that fn may make.
func (h *hosts) dialsBelow(fn *program.Func) (dials []*dial) {
	h.Descend(&live.Entry{Func: fn}, func(f *program.Frame) bool { return h.dialling.ReachedBy(f.Callee) }, func(ref valueflow.Ref) {
		if !h.dialling.Has(ref.Value) {
			return
		}
		if i := slices.IndexFunc(h.dials, func(d *dial) bool { return d.at.Value == ref.Value }); i >= 0 {
			dials = append(dials, h.dials[i])
		}
	})
	return dials
}

// routeOf follows the client of a dial through its transports to their dialers.
func (h *hosts) routeOf(d *dial) *route {
	r, call := &route{hosts: h, seen: map[*pointsto.Location]bool{}}, d.at.Value
	if h.Row(call, nil, model.Relay) != nil {
		// A callback is not registered on the proxy itself, so any proxy of that library counts.
		isProxys := func(field *program.Symbol) bool { return field.Path == call.Symbol.Path }
		for _, w := range h.Settings(model.Transport) {
			if w.Value != nil && slices.ContainsFunc(w.Path.Fields(), isProxys) {
				r.follow(w.Value)
			}
		}
		return r
	}
	if first := call.Args[0]; first.Type.Kind != ir.String {
		r.follow(first)
	}
	// A dial of a resolved address goes there, whichever library has made the socket.
	if to := call.Data(h.PossibleRow(call, model.Egress))[0].Type; to.Kind != ir.String && !to.In(model.Request) {
		r.unknown = false
	}
	return r
}

// follow adds what a client, a transport, a dialer or a func value leads to.
func (r *route) follow(v *program.Value) { r.followAll(r.PointsTo(valueflow.Ref{Value: v})) }

func (r *route) followAll(set pointsto.Set) {
	for _, l := range set {
		if r.seen[l] {
			continue
		}
		r.seen[l] = true
		site, _ := l.Object.Site.Source()
		switch {
		case l.Object.Kind == pointsto.Function && site.Symbol.Func != nil:
			r.dialers = append(r.dialers, site.Symbol.Func)
		case l.Object.Kind == pointsto.Function && site.Op == ir.Bound:
			r.unknown = r.unknown || site.Symbol.Row(model.Egress) == nil
			r.followAll(r.Pointers.Receiver(l.Object))
		case l.Type != nil && l.Type.Deref().Method("RoundTrip") != nil:
			r.dialers = append(r.dialers, l.Type.Deref().Method("RoundTrip"))
		case l.Object.Kind == pointsto.External && site.IsCall():
			r.unknown = r.unknown || isUnmodelled(site.Symbol)
		}
		r.followSettings(l)
	}
}

// isUnmodelled reports whether a library function may return a client or dialer of which the models know nothing.
func isUnmodelled(maker *program.Symbol) bool {
	return maker != nil && maker.Path != "net/http" && len(maker.Rows) == 0
}

func (r *route) followSettings(object *pointsto.Location) {
	for _, w := range slices.Concat(r.WritesTo(object.Object.Site), r.Stores(object)) {
		if w.At.Op == ir.Store && w.Value.Type.Kind == ir.Struct && r.Written(w, nil).Has(object) {
			r.follow(w.Value) // it is a copy of that
		}
	}
	for _, part := range object.Parts() {
		switch field := part.Step; {
		case field.Row(model.Transport) != nil:
			r.followAll(r.Pointers.Pointees(part))
		case field.Row(model.DialHook) != nil && field.Path != "net/http": // an HTTP client's is asked about redirects
			r.addHooks(r.Pointers.Pointees(part))
		}
	}
}

func (r *route) addHooks(set pointsto.Set) {
	for _, l := range set {
		if site := l.Object.Site; l.Object.Kind == pointsto.Function && site.Symbol.Func != nil {
			r.hooks = append(r.hooks, site.Symbol.Func)
		} else {
			r.unknown = true
		}
	}
}
