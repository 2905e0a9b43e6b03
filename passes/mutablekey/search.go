package mutablekey

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// A search goes back from the verdicts to the lookups and comparisons that have a say in them.
type search struct {
	*tracer
	rules    map[*program.Value]bool // the values through which decisions get at their rules
	subjects map[*program.Value]bool // the values that they judge
	reported map[cause]bool
}

func checkKeys(s *check.Subject) {
	x := &search{
		tracer:   newTracer(s),
		rules:    map[*program.Value]bool{},
		subjects: map[*program.Value]bool{},
		reported: map[cause]bool{},
	}
	for _, read := range s.Policy.Reads {
		x.rules[read.Value] = true
	}
	// A value is visited once in a walk, so each kind of start has a walk of its own.
	overrides, others, rules := starts{}, starts{}, starts{}
	for _, lever := range s.Levers() {
		x.steering[lever.Value.Func()] = true
		if lever.Bypasses || lever.Overrules {
			overrides.add(valueflow.Ref{Value: lever.Value}, lever.Decision)
		} else {
			others.add(valueflow.Ref{Value: lever.Value}, lever.Decision)
		}
	}
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			x.subjects[c.Subject.Value] = true
			others.add(c.Match.Ref, d)
			if c.Rules.Value != nil {
				rules.add(c.Rules, d)
			}
		}
	}
	x.walk(rules, selectsRules)
	x.walk(overrides, overridesVerdict)
	x.walk(others, decidesVerdict)
	x.checkKernelKeys()
}

type starts struct {
	refs      []valueflow.Ref
	decisions map[valueflow.Ref]*policy.Decision
}

func (s *starts) add(ref valueflow.Ref, d *policy.Decision) {
	if s.decisions == nil {
		s.decisions = map[valueflow.Ref]*policy.Decision{}
	}
	s.refs, s.decisions[ref] = append(s.refs, ref), d
}

func (s *starts) decisionOf(step *valueflow.Step) *policy.Decision {
	return s.decisions[step.Start().Ref]
}

// A use is what a key does to a decision.
type use string

const (
	selectsRules     use = "selects the rules of"
	overridesVerdict use = "can override the verdict of"
	decidesVerdict   use = "settles the verdict of"
)

func (x *search) walk(from starts, u use) {
	keyed := map[*valueflow.Step]bool{}
	q := valueflow.Query{Derive: true, Keys: true, Control: true, Heap: true, Ascend: true}
	q.Radius = (len(from.refs) + spareStarts) * radiusPerStart
	q.Visit = func(s *valueflow.Step) bool {
		if keyed[s.From] && s.Via != valueflow.Same || !x.hasSay(s, u) {
			return false
		}
		if test, ok := x.TestAt(s.Ref); ok && !s.IsOutput() && s.Ascents <= 2*maxAscents {
			if key, o := x.mutableKey(s, test, u); o != nil {
				x.report(s, test, key, o, u, from.decisionOf(s))
				keyed[s] = true
			}
			return true
		}
		o, stop := x.originAt(s)
		switch {
		case o != nil && !o.kind.isNumber && !o.isGuess && x.actsDirectly(s, u, o):
			x.report(placeOfDirectUse(s), policy.Test{}, s.Ref, o, u, from.decisionOf(s))
		case o == nil && u == selectsRules:
			if path, o := x.mutablePath(s); o != nil {
				x.report(s, policy.Test{}, path, o, u, from.decisionOf(s))
			}
		}
		return !stop
	}
	x.Slice(q, from.refs...)
}
