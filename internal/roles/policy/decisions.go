package policy

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/words"
)

// A Decision is a function that turns a destination or an intercepted call into a verdict.
type Decision struct {
	Func     *program.Func
	Checks   []*Check
	Evidence string

	verdicts []verdict
}

// Level says how well the decision is shown.
func (d *Decision) Level() evidence.Level { return evidence.Certain }

// A Check is the operation in which a decision holds what it judges against its rules.
type Check struct {
	Match    *valueflow.Step
	Rules    valueflow.Ref // has no Value if the rules are constants
	Subject  valueflow.Ref
	Polarity Polarity
	Guard    program.Edge // the branch to the refusal, unless the verdict is returned
	Decision *Decision
}

// A verdict is a value that settles a request.
type verdict struct {
	value   *program.Value
	sense   Polarity // of its being true or not nil
	guard   program.Edge
	grade   grade
	why     string
	replies bool // it settles an intercepted call, so whatever it tests is about that call
}

// A grade says how plainly a value is a verdict. The lower it is, the more the check behind it must show.
type grade uint8

const (
	faint  grade = iota // somewhere below, a connection is not made
	likely              // a connection is not made here, or a refusal lies further on
	plain               // it leads straight to a refusal, or is named as a verdict
)

func (r *Enforcement) findDecisions() {
	r.indexOutcomes()
	r.decided, r.matches = map[*program.Func]*Decision{}, map[*program.Value]bool{}
	claimed := map[*program.Func]bool{}
	for _, fn := range r.Funcs {
		if d := r.DecisionOf(fn); d != nil {
			for _, check := range d.Checks {
				for _, step := range check.Match.Chain() {
					claimed[step.Value.Func()] = true
				}
			}
		}
	}
	// A mere matcher may serve many ends. It is the decision only where no caller shows one.
	var funcs []*program.Func
	for _, fn := range r.Funcs {
		if r.decided[fn] == nil && !claimed[fn] && isMatcher(fn) {
			r.decided[fn] = r.decisionBy(fn, r.returnedVerdicts(fn, 0, Unknown), false)
		}
		if d := r.decided[fn]; d != nil {
			r.Decisions = append(r.Decisions, d)
			funcs = append(funcs, fn)
			for _, check := range d.Checks {
				r.matches[check.Match.Value] = true
			}
		}
	}
	r.deciding = program.Reaching(funcs)
}

// isMatcher reports whether fn answers yes or no from fields that are named as rules.
func isMatcher(fn *program.Func) bool {
	if len(fn.Results) != 1 || fn.Results[0].Kind != ir.Bool || fn.Parent != nil {
		return false
	}
	owner := fn.Symbol.Qualifier()
	if words.Limiting.In(owner) || words.NotRules.In(fn.Name()) || words.Inbound.In(fn.Name()) {
		return false
	}
	return namesRuleSet(owner) || slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.IsOwnField() && v.Symbol.Type.IsCollection() && (NamesPolarity(v.Symbol.Base()) || namesRuleSet(v.Symbol.Qualifier()))
	})
}

func namesRuleSet(name string) bool {
	return words.Rules.In(name) && !singleRule.Ends(name) || NamesPolarity(name)
}

// LeadsToDecision reports whether fn is a decision, or may call one.
func (r *Enforcement) LeadsToDecision(fn *program.Func) bool { return r.deciding[fn] }

// CallsDecision reports whether an instruction may call a decision directly.
func (r *Enforcement) CallsDecision(call *program.Value) bool {
	return slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return r.DecisionOf(fn) != nil })
}

// DecisionOf returns the decision that fn makes itself, or nil. A function that only relays a verdict makes none.
func (r *Enforcement) DecisionOf(fn *program.Func) *Decision {
	if d, ok := r.decided[fn]; ok {
		return d
	}
	r.decided[fn] = nil
	declared := r.declared.Gives("decision", fn.Symbol)
	r.decided[fn] = r.decisionBy(fn, r.verdicts(fn, declared), declared)
	return r.decided[fn]
}

func (r *Enforcement) decisionBy(fn *program.Func, verdicts []verdict, declared bool) *Decision {
	if !declared && (len(verdicts) == 0 || authenticating.In(fn.Name()) && !NamesPolarity(fn.Name())) {
		return nil
	}
	if fn.Pos().Line == 0 || r.declared.Withdraws("decision", fn.Outermost().Symbol) {
		return nil
	}
	d := &Decision{Func: fn, verdicts: verdicts}
	seen := map[valueflow.Ref]bool{}
	for _, v := range verdicts {
		for _, check := range r.checksBehind(v, declared, seen) {
			if check.Decision, d.Checks = d, append(d.Checks, check); d.Evidence == "" {
				d.Evidence = fmt.Sprintf("it holds %s against %s, and %s", r.Argument(check.Subject).Value, r.describeRules(check), v.why)
			}
		}
	}
	if declared {
		d.Evidence = "it is declared a decision"
	}
	if d.Evidence == "" {
		return nil
	}
	return d
}

// authenticating names code that asks who is calling, which is no question of where a tool may go.
var authenticating = words.Of("auth authentication authenticate login origin cors")

func (r *Enforcement) describeRules(c *Check) string {
	if c.Rules.Value == nil {
		return "constants"
	}
	return r.Argument(c.Rules).Value.String()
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
