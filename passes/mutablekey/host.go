package mutablekey

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// hosts holds what a program judges and what it dials.
type hosts struct {
	*check.Subject
	judgements []*judgement
	lookups    []*lookup
	dials      []*dial
	dialling   *program.Sites
}

// A judgement is a test of a destination on which a verdict depends.
type judgement struct {
	*history
	test     *program.Value
	decision *policy.Decision
	check    *policy.Check // nil for a test of the kind of an address, such as IsPrivate
}

// A lookup resolves a name whose addresses are then judged.
type lookup struct {
	at valueflow.Ref
	by *judgement
}

// checkHost finds a destination that is judged in one form and dialled in another.
func checkHost(s *check.Subject) {
	if len(s.Decisions) == 0 {
		return
	}
	h := &hosts{Subject: s}
	h.findJudgements()
	h.findLookups()
	if len(h.lookups) == 0 && !slices.ContainsFunc(h.judgements, func(j *judgement) bool { return len(h.claimsIn(j.history)) > 0 }) {
		return
	}
	h.findDials()
	reported := map[*program.Value]bool{}
	for _, l := range h.lookups {
		if !reported[l.at.Value] {
			reported[l.at.Value] = h.checkLookup(l)
		}
	}
	h.checkClaims()
}

// findJudgements lists the checks, those of the surest decisions first, and then the tests of an address's kind.
func (h *hosts) findJudgements() {
	for _, d := range h.Decisions {
		for _, c := range d.Checks {
			h.judgements = append(h.judgements, &judgement{h.historyOf(c.Match.Ref, c.Subject), c.Match.Value, d, c})
		}
	}
	slices.SortStableFunc(h.judgements, func(a, b *judgement) int { return int(b.decision.Level()) - int(a.decision.Level()) })
	for _, call := range h.Calls(model.Classify) {
		if len(call.Args) == 0 {
			continue
		}
		at := valueflow.Ref{Value: call}
		p := h.historyOf(at, at.Arg(0))
		for _, s := range p.steps {
			if !h.resolves(s) || !endsWork(p.exit(s)) && !isPredicate(p.exit(s).Func()) {
				continue
			}
			if d := h.decisionAround(p.exit(s).Func()); d != nil {
				h.judgements = append(h.judgements, &judgement{history: p, test: call, decision: d})
				break
			}
		}
	}
}

// endsWork reports whether a function branches on v, straight to a return.
func endsWork(v *program.Value) bool {
	return slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
		if user.Op == ir.If {
			return slices.ContainsFunc(user.Block.Succs, func(b *program.Block) bool { return len(b.Succs) == 0 })
		}
		return (user.Op == ir.Not || user.Op == ir.Binary) && endsWork(user)
	})
}

func isPredicate(fn *program.Func) bool { return len(fn.Results) == 1 && fn.Results[0].Kind == ir.Bool }

// decisionAround returns a decision that fn, or a function that calls it, makes or acts on.
func (h *hosts) decisionAround(fn *program.Func) *policy.Decision {
	for _, c := range h.Conditions() {
		in := c.Value.Func()
		if in == fn || slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return call.Func() == in }) {
			return c.Decision
		}
	}
	return nil
}

func (h *hosts) findLookups() {
	for _, j := range h.judgements {
		for _, s := range j.steps {
			if h.resolves(s) {
				h.lookups = append(h.lookups, &lookup{s.With(s.Site()), j})
			}
		}
	}
}

func (h *hosts) resolves(s *valueflow.Step) bool {
	return h.PossibleRow(s.Site(), model.Resolve) != nil
}

func (h *hosts) isJudgedLookup(call *program.Value) bool {
	return slices.ContainsFunc(h.lookups, func(l *lookup) bool { return l.at.Value == call })
}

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
		judge = call.Func() // the decision only shows that a tool's request is judged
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
		Confidence: hostConfidence(min(level, l.by.decision.Level())),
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
	return t.Kind == ir.String || t.In(model.Request) || t.Is("net/url", "URL") || s.Path.LastField() != nil
}

// isAlternative reports whether a dial lies in a function that judges a lookup of its own on another branch.
// Such a function has chosen what needs none, such as a literal address.
func (h *hosts) isAlternative(d *dial, l *lookup) bool {
	fn := d.at.Value.Func()
	return slices.ContainsFunc(h.dials, func(other *dial) bool { return other.isPinned && other.at.Value.Func() == fn }) &&
		!slices.ContainsFunc(valueflow.Stack(l.at), func(on valueflow.Ref) bool { return on.Value.Func() == fn && on.Value.Precedes(d.at.Value) })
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

func hostConfidence(level evidence.Level) finding.Confidence {
	if level < evidence.Certain {
		return finding.ConfidenceLow
	}
	return finding.ConfidenceHigh
}
