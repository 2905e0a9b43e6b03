package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// A Decision is a function that turns a destination or an intercepted call into a verdict.
type Decision struct {
	Func   *program.Func
	Checks []*Check
	Case   evidence.Case

	verdicts []verdict
	// isAnchored says that the function acts on its checks or is named for a verdict, so the checks belong to it.
	// A function that only returns their outcome may have many uses, so each of its callers is a candidate instead.
	isAnchored bool
}

// Level returns how strong the evidence for the decision is.
func (d *Decision) Level() evidence.Level { return d.Case.Level() }

// findDecisions goes up from the tests that may be checks to the functions that act on them, and weighs each.
func (r *Enforcement) findDecisions() {
	var testing []*program.Func
	for v := range r.Values() {
		if r.mayCheck(v) {
			r.tests[v], testing = true, append(testing, v.Func())
		}
	}
	r.testing = program.Reaching(testing)
	for _, fn := range testing {
		r.hasTest[fn] = true
	}

	relayed := map[*program.Func]bool{} // the functions whose outcome a caller's check is made of
	for _, fn := range r.Funcs {
		if d := r.candidateOf(fn); d != nil {
			for _, check := range d.Checks {
				for f := check.Match.Frame; f != nil; f = f.Caller {
					relayed[f.Callee] = true
				}
			}
		}
	}
	var funcs []*program.Func
	for _, fn := range r.Funcs {
		d := r.candidateOf(fn)
		if d == nil || fn.Pos().Line == 0 {
			continue
		}
		if !d.isAnchored && relayed[fn] {
			continue
		}
		r.weigh(d)
		if r.Candidates = append(r.Candidates, d); d.Level() == evidence.Rejected {
			continue
		}
		r.Decisions, r.decided[fn], funcs = append(r.Decisions, d), d, append(funcs, fn)
		for _, check := range d.Checks {
			r.matches[check.Match.Value] = true
		}
	}
	r.deciding = program.Reaching(funcs)
}

// candidateOf returns the checks that fn acts on or returns the outcome of, or nil if there are none.
func (r *Enforcement) candidateOf(fn *program.Func) *Decision {
	d, known := r.candidates[fn]
	if known {
		return d
	}
	isDeclared := r.declared.Gives("decision", fn.Symbol)
	if !r.testing[fn] && !isDeclared {
		return nil
	}
	r.candidates[fn] = nil // for a recursive call
	if isDeclared || r.hasTest[fn] || r.callsRelay(fn) {
		d = r.findChecks(fn, isDeclared)
		r.wrapsMatcher[fn] = d == nil && ReturnsOnlyBool(fn)
	}
	r.candidates[fn] = d
	return d
}

// callsRelay reports whether fn calls a function that leaves the outcome of a check to its callers.
func (r *Enforcement) callsRelay(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.IsCall() && slices.ContainsFunc(v.Targets(), func(callee *program.Func) bool {
			if d := r.candidateOf(callee); d != nil {
				return !d.isAnchored
			}
			return r.isMatcher(callee)
		})
	})
}

// isMatcher reports whether fn, which is no candidate, makes a test whose operands may make sense only with its callers' arguments.
func (r *Enforcement) isMatcher(fn *program.Func) bool { return r.hasTest[fn] || r.wrapsMatcher[fn] }

func (r *Enforcement) findChecks(fn *program.Func, isDeclared bool) *Decision {
	d, seen := &Decision{Func: fn}, map[valueflow.Ref]bool{}
	at := func(s *valueflow.Step) *Check {
		if !isDeclared && !r.tests[s.Value] {
			return nil
		}
		return r.checkAt(s, fn, isDeclared)
	}
	enters := func(s *valueflow.Step) bool { return isDeclared || r.isPredicate(s) }
	collect := func(verdicts []verdict) {
		d.verdicts = append(d.verdicts, verdicts...)
		for _, v := range verdicts {
			for _, check := range r.checksBehind(v, seen, at, enters) {
				check.Decision, d.Checks = d, append(d.Checks, check)
			}
		}
	}
	collect(r.actedOn(fn))
	d.isAnchored = len(d.Checks) > 0 || isDeclared || r.isNamedForVerdict(fn)
	collect(r.returned(fn))
	if len(d.Checks) == 0 && !isDeclared {
		return nil
	}
	return d
}

// DecisionOf returns the decision that fn makes itself, or nil. A function that only relays a verdict makes none.
func (r *Enforcement) DecisionOf(fn *program.Func) *Decision { return r.decided[fn] }

// LeadsToDecision reports whether fn is a decision, or may call one.
func (r *Enforcement) LeadsToDecision(fn *program.Func) bool { return r.deciding[fn] }

// CallsDecision reports whether an instruction may call a decision directly.
func (r *Enforcement) CallsDecision(call *program.Value) bool {
	return slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return r.decided[fn] != nil })
}
