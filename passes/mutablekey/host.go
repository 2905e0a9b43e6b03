package mutablekey

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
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
	isOfClaim := func(j *judgement) bool { return len(h.claimsIn(j.history)) > 0 }
	if len(h.lookups) == 0 && !slices.ContainsFunc(h.judgements, isOfClaim) {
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
			if !h.resolves(s) {
				continue
			}
			test := p.exit(s)
			if !endsWork(test) && !policy.ReturnsOnlyBool(test.Func()) {
				continue
			}
			if d := h.decisionAround(test.Func()); d != nil {
				h.judgements = append(h.judgements, &judgement{history: p, test: call, decision: d})
				break
			}
		}
	}
}

// endsWork reports whether a function branches on v, straight to a return.
func endsWork(v *program.Value) bool {
	return slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
		switch user.Op {
		case ir.If:
			return slices.ContainsFunc(user.Block.Succs, func(b *program.Block) bool { return len(b.Succs) == 0 })
		case ir.Not, ir.Binary:
			return endsWork(user)
		}
		return false
	})
}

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
