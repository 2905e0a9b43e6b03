package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Check is the lookup or comparison in which a decision tests its subject against its rules.
type Check struct {
	Match    *valueflow.Step
	Rules    valueflow.Ref // has no Value if the rules are constants
	Subject  valueflow.Ref
	Polarity Polarity
	IsMixed  bool         // each rule says for itself whether it allows or denies
	Guard    program.Edge // the branch to the refusal, unless the verdict is returned
	Decision *Decision

	rules provenance
}

// Site returns the instruction of the decision itself that makes the check or leads to it.
func (c *Check) Site() *program.Value {
	for _, step := range c.Match.Chain() {
		if step.Frame == nil && step.Value.Func() == c.Decision.Func {
			return step.Value
		}
	}
	return c.Match.Value
}

// mayCheck reports whether a test may be a check for some caller. It is a cheap filter that rules out nearly all tests.
func (r *Enforcement) mayCheck(v *program.Value) bool {
	test, ok := r.TestAt(valueflow.Ref{Value: v})
	return ok && slices.ContainsFunc(test.pairs(), func(p pair) bool {
		subject := valueflow.Ref{Value: p.subject}
		switch {
		case r.mayBeDestination(subject), r.sieves.tables.Of(valueflow.Ref{Value: p.rules}) != 0:
			return true
		case r.hasCallType(p.subject), test.holdsFlags() && r.answersCall(v.Func()):
			return true
		}
		return r.mayBeIntercepted(subject)
	})
}

func (r *Enforcement) mayBeDestination(ref valueflow.Ref) bool {
	return r.sieves.destinations.Of(ref)&(address|named|dialled) != 0
}

func (r *Enforcement) mayBeIntercepted(ref valueflow.Ref) bool {
	return r.intercepts() && r.sieves.intercepted.Of(ref) != 0
}

// checksBehind returns the checks that a verdict depends on, short of those that belong to other decisions.
// At gives the check at a step, and enters says which callees that are no candidates may hold one.
func (r *Enforcement) checksBehind(v verdict, seen map[valueflow.Ref]bool, at func(*valueflow.Step) *Check, enters func(*valueflow.Step) bool) (checks []*Check) {
	fn := v.value.Func()
	r.Slice(valueflow.Query{Derive: true, Control: true, Limit: nearest, Admit: CarriesVerdict, Visit: func(s *valueflow.Step) bool {
		isElsewhere := s.Frame == nil && s.Value.Func() != fn && s.Value.Func().Parent != fn
		if seen[s.Ref] || isElsewhere {
			return false
		}
		seen[s.Ref] = true
		if check := at(s); check != nil {
			check.Guard, check.Polarity = v.guard, r.PolarityAt(s, v.polarity)
			if check.IsMixed = r.hasOwnVerdict(check); check.IsMixed {
				check.Polarity = Unknown
			}
			checks = append(checks, check)
			return false
		}
		return !s.Site().IsCall() || r.mayRelayCheck(s, enters)
	}}, valueflow.Ref{Value: v.value})
	return checks
}

// mayRelayCheck reports whether the result of a call may be the outcome of a check that no other decision has claimed.
func (r *Enforcement) mayRelayCheck(s *valueflow.Step, enters func(*valueflow.Step) bool) bool {
	call := s.Site()
	if call.IsOpaque() {
		if s.IsFailure() && len(call.Targets()) == 0 {
			return r.Row(call, s.Frame, model.Combine, model.Lookup) != nil
		}
		return !r.Passes(call)
	}
	return slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool {
		if c := r.candidateOf(fn); c != nil {
			return !c.isAnchored
		}
		if s.IsFailure() || r.outcomes.passing[fn] {
			return false
		}
		return r.isMatcher(fn) || enters(s)
	})
}

// isPredicate reports whether a step is the result of a helper that may only read out a verdict that it is given, as d.Denied() does.
func (r *Enforcement) isPredicate(s *valueflow.Step) bool {
	if s.Frame != nil && r.candidateOf(s.Frame.Callee) == nil {
		return false
	}
	if !s.Value.Type.IsBasic() {
		return false
	}
	return slices.ContainsFunc(s.Site().Args, func(arg *program.Value) bool {
		root, _ := r.PlaceOf(arg).Root.Source()
		if root.Op == ir.Alloc || root.Op == ir.Phi {
			return true
		}
		return slices.ContainsFunc(root.Callees(), func(fn *program.Func) bool { return r.testing[fn] })
	})
}

// checkAt returns the check at a step, or nil unless it tests a subject against stored or constant rules.
func (r *Enforcement) checkAt(s *valueflow.Step, fn *program.Func, anySubject bool) *Check {
	test, ok := r.TestAt(s.Ref)
	if !ok || s.IsOutput() || r.tracksDuplicates(s, test) {
		return nil
	}
	pairs := test.pairs()
	// Where either side could be the rules, they are the side that the receiver holds.
	isHeld := func(p pair) bool { return r.PlaceOf(p.rules).Root.IsReceiver() }
	if len(pairs) == 2 && isHeld(pairs[1]) && !isHeld(pairs[0]) {
		slices.Reverse(pairs)
	}
	for _, p := range pairs {
		rules, subject := s.With(p.rules), s.With(p.subject)
		if r.guardsAppend(s.Value, p) {
			return nil
		}
		held := r.provenanceOf(rules, fn)
		if !held.canBeRules(test, p.rules) {
			continue
		}
		if r.provenanceOf(subject, fn).isRule() {
			continue // two rules are compared
		}
		if !anySubject && !r.testsRequest(fn, test, held, subject) {
			continue
		}
		if !held.isStored {
			rules = valueflow.Ref{}
		}
		return &Check{Match: s, Rules: rules, Subject: subject, rules: held}
	}
	return nil
}

// testsRequest reports whether the rules or the subject of a test in fn show it to be about a destination or an intercepted call.
func (r *Enforcement) testsRequest(fn *program.Func, test Test, rules provenance, subject valueflow.Ref) bool {
	if rules.holdsAddresses {
		return true
	}
	if isStoredSet := rules.isStored && test.holdsFlags(); isStoredSet && r.answersCall(fn) {
		return true
	}
	return r.subjectOf(subject).hasSign()
}

// IsAnswerFromOutside reports whether a condition depends on a message, a line of input, or the result of a callback that is out of sight.
func (r *Enforcement) IsAnswerFromOutside(condition valueflow.Ref) bool {
	q := valueflow.Query{Derive: true, Control: true, Share: true, Limit: nearest}
	q.Visit = func(s *valueflow.Step) bool { return !s.IsFailure() && CarriesVerdict(s) }
	return r.Find(q, condition, func(s *valueflow.Step) bool {
		switch site := s.Site(); {
		case site.Op == ir.Apply, site.Op == ir.Invoke && site.Symbol.Pkg != nil:
			return site.IsOpaque()
		default:
			return site.IsReceive() || r.Row(site, nil, model.Next) != nil
		}
	}) != nil
}

// CarriesVerdict reports whether a step of a slice may carry a verdict. It excludes the parts of strings and
// collections, unless they are booleans or values of an enumerated type.
func CarriesVerdict(s *valueflow.Step) bool {
	if s.Within {
		return !s.From.Changed && isBoolOrEnum(s.Value.Type)
	}
	if s.Via != valueflow.Computed {
		return !s.IsOutput() || !s.Write.Derived
	}
	if from := s.From.Value; from.Op == ir.Binary && from.Type.Kind == ir.Bool {
		isFixed := func(arg *program.Value) bool { return arg.Op == ir.Const || arg.Plain().IsGlobalLoad() }
		return slices.ContainsFunc(from.Args, isFixed) && !s.Value.IsBuiltin("len")
	}
	switch t := s.Value.Type; t.Kind {
	case ir.Bool, ir.Tuple, ir.Interface:
		return true
	case ir.Int:
		return !s.From.Site().IsCall() || isOrdering(s.Value)
	}
	return false
}

func isBoolOrEnum(t *program.Type) bool {
	switch t.Kind {
	case ir.Bool:
		return true
	case ir.Int, ir.String:
		return t.Symbol != nil
	}
	return false
}
