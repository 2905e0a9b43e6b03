package mutablekey

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkLookup reports the first dial that follows a lookup, takes the same name, and resolves it again.
//
//	addrs := lookup(name)
//	if denied(addrs) { return }
//	dial(name)
func (h *hosts) checkLookup(l *lookup) (reported bool) {
	call := l.at.Value
	name := h.historyOf(l.at, l.at.With(call.Operand(h.PossibleRow(call, model.Resolve).Subject)))
	var found []*dial
	var way *valueflow.Step
	level := evidence.Rejected
	for _, d := range h.dials {
		shared := h.sharedName(name, d)
		if shared == nil || h.isAlternative(d, l) || h.checksPeer(d, l) {
			continue
		}
		if exposed := h.resolvesAgain(d, l, map[*dial]bool{}); exposed > level {
			found, way, level = slices.Insert(found, 0, d), shared, exposed
		} else if exposed != evidence.Rejected {
			found = append(found, d)
		}
	}
	if len(found) == 0 {
		return false
	}
	first, judge := found[0].at.Value, l.by.decision.Func
	if l.by.check == nil {
		judge = call.Func() // the test is not the decision's own, so the message names the function that resolves
	}
	var t check.Trace
	t.Add(call, "%s resolves the name", call.CalleeName())
	t.Add(l.by.test, "%s judges the addresses", judge)
	t.Flow(way)
	t.Add(first, "%s is given the name, and the next answer may differ", first.CalleeName())
	for _, other := range found[1:] {
		t.Add(other.at.Value, "so is %s", other.at.Value.CalleeName())
	}
	if judge != first.Func() {
		t.At(judge.Pos(), "%s is the decision", judge)
	}
	h.Report(first, finding.Finding{
		Rule:       "key-host",
		Message:    fmt.Sprintf("%s resolves a name again after %s has judged its addresses, so it can connect to one that was never judged", first.CalleeName(), judge),
		Trace:      t,
		Confidence: evidence.Confidence(level, l.by.decision.Level()),
		Remedy:     "Dial the address that was judged, or apply the same rules in net.Dialer.Control, which sees the address of each connection.",
	})
	return true
}

// sharedName returns the step at which a dial takes its destination from the name of an earlier lookup, or nil.
func (h *hosts) sharedName(name *history, d *dial) *valueflow.Step {
	for _, s := range name.steps {
		if !holdsName(s) {
			continue
		}
		if d.isRelayOf(s.Value) {
			return s
		}
		for _, other := range d.byValue[s.Value] {
			overlaps := s.Path.Overlaps(other.Path) || s.Value.Type.In(model.Request)
			if overlaps && holdsName(other) && name.exit(s).Precedes(d.exit(other)) {
				return other
			}
		}
	}
	return nil
}

// holdsName reports whether a step is a text, a URL or a request, or a field of a struct, in the function that its slice has come up to.
func holdsName(s *valueflow.Step) bool {
	if s.Frame != nil || s.Value.Op == ir.Const {
		return false
	}
	t := s.Value.Type
	if s.Path.LastField() != nil {
		return true
	}
	return t.Kind == ir.String || t.In(model.Request) || t.Is("net/url", "URL")
}

// isAlternative reports whether a dial lies in a function that judges a lookup of its own on another branch.
// Such a function is assumed to dial without a lookup only what needs none, such as a literal address.
func (h *hosts) isAlternative(d *dial, l *lookup) bool {
	fn := d.at.Value.Func()
	isPinnedBeside := func(other *dial) bool { return other.isPinned && other.at.Value.Func() == fn }
	comesFirst := func(on valueflow.Ref) bool { return on.Value.Func() == fn && on.Value.Precedes(d.at.Value) }
	return slices.ContainsFunc(h.dials, isPinnedBeside) && !slices.ContainsFunc(valueflow.Stack(l.at), comesFirst)
}

// checksPeer reports whether the connection that a dial makes is put to the same test as the lookup.
func (h *hosts) checksPeer(d *dial, l *lookup) bool {
	call, tests := d.at.Value, program.NewSites(l.by.test)
	isConnection := func(s *valueflow.Step) bool { return s.Site() == call }
	return slices.ContainsFunc(call.Func().Values, func(v *program.Value) bool {
		if !v.IsCall() || !call.Precedes(v) || !slices.ContainsFunc(v.Targets(), tests.ReachedBy) {
			return false
		}
		return slices.ContainsFunc(v.Arguments(), func(arg *program.Value) bool {
			return h.Find(valueflow.Query{Derive: true}, valueflow.Ref{Value: arg}, isConnection) != nil
		})
	})
}
