package roles

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
)

// A Decision is a function that turns a destination or an intercepted call into a verdict.
type Decision struct {
	Func     *program.Func
	Checks   []*Check
	Evidence string

	verdicts []verdict
}

// A Check is the operation in which a decision holds what it judges against its rules.
type Check struct {
	Match    *flow.Step
	Rules    flow.Ref // has no Value if the rules are constants
	Subject  flow.Ref
	Sense    Sense
	Guard    program.Edge // the branch to the refusal, unless the verdict is returned
	Decision *Decision
}

// A Sense says what it means for something to be true, or to be in a set.
type Sense int8

const (
	Denies  Sense = -1
	Unknown Sense = 0
	Allows  Sense = 1
)

// A verdict is a value that settles a request.
type verdict struct {
	value   *program.Value
	sense   Sense // of its being true or not nil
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

func (r *Roles) findDecisions() {
	r.indexOutcomes()
	r.decided, r.dialled = map[*program.Func]*Decision{}, map[*program.Func]map[*program.Value]bool{}
	r.holdings, r.judged = map[operand]holding{}, map[operand]bool{}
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
		}
	}
	r.deciding = program.Reaching(funcs)
}

// isMatcher reports whether fn answers yes or no from fields that are named as rules.
func isMatcher(fn *program.Func) bool {
	owner := fn.Symbol.Qualifier()
	if len(fn.Results) != 1 || fn.Results[0].Kind != ir.Bool || words.Limiting.In(owner) || words.NotRules.In(fn.Name()) || words.Inbound.In(fn.Name()) || fn.Parent != nil {
		return false
	}
	isRuleSet := func(name string) bool {
		return words.Rules.In(name) && !singleRule.Ends(name) || SenseOfName(name) != Unknown
	}
	return isRuleSet(owner) || slices.ContainsFunc(fn.Values, func(v *program.Value) bool {
		return v.Op == ir.Field && v.Symbol.Owner != nil && v.Symbol.Type.IsCollection() && (SenseOfName(v.Symbol.Base()) != Unknown || isRuleSet(v.Symbol.Qualifier()))
	})
}

// LeadsToDecision reports whether fn is a decision, or may call one.
func (r *Roles) LeadsToDecision(fn *program.Func) bool { return r.deciding[fn] }

// DecisionOf returns the decision that fn makes itself, or nil. A function that only relays a verdict makes none.
func (r *Roles) DecisionOf(fn *program.Func) *Decision {
	if d, ok := r.decided[fn]; ok {
		return d
	}
	r.decided[fn] = nil
	declared := r.declared.gives("decision", fn.Symbol)
	r.decided[fn] = r.decisionBy(fn, r.verdicts(fn, declared), declared)
	return r.decided[fn]
}

func (r *Roles) decisionBy(fn *program.Func, verdicts []verdict, declared bool) *Decision {
	if !declared && (len(verdicts) == 0 || authenticating.In(fn.Name()) && SenseOfName(fn.Name()) == Unknown) || fn.Pos().Line == 0 || r.declared.withdraws("decision", fn.Outermost().Symbol) {
		return nil
	}
	d := &Decision{Func: fn, verdicts: verdicts}
	seen := map[flow.Ref]bool{}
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

func (r *Roles) describeRules(c *Check) string {
	if c.Rules.Value == nil {
		return "constants"
	}
	return r.Argument(c.Rules).Value.String()
}

// errorDepth is how many calls below a refusal an unexplained error may come from and still be a verdict.
const errorDepth = 2

// checksBehind returns the checks that a verdict depends on, short of those that belong to other decisions.
func (r *Roles) checksBehind(v verdict, declared bool, seen map[flow.Ref]bool) (checks []*Check) {
	fn := v.value.Func()
	// A plain verdict is followed through any number of wrappers. One that is merely likely is not worth that.
	q := flow.Query{Derive: true, Control: true}
	if v.grade < plain {
		q.Radius = radius
	}
	q.Visit = func(s *flow.Step) bool {
		call, _ := s.Value.Source()
		switch {
		case seen[s.Ref], s.Frame == nil && s.Value.Func() != fn && s.Value.Func().Parent != fn, !CarriesVerdict(s):
			return false
		case s.Value.Type.IsError() && call.IsCall():
			if call.IsOpaque() && len(call.Targets()) == 0 && r.Row(call, s.Frame, model.Combine) == nil && r.Row(call, s.Frame, model.Lookup) == nil {
				return false
			}
			if v.grade == faint || s.Frame != nil && s.Frame.Depth >= errorDepth {
				return false
			}
		}
		if call.IsCall() && (r.Passes(call) || slices.ContainsFunc(call.Callees(), func(callee *program.Func) bool { return r.DecisionOf(callee) != nil })) {
			return false
		}
		seen[s.Ref] = true
		check := r.checkAt(s, v, declared)
		if check != nil {
			check.Guard, check.Sense = v.guard, r.SenseAt(s, v.sense)
			checks = append(checks, check)
		}
		return check == nil
	}
	r.Walk(q, flow.Ref{Value: v.value})
	return checks
}

// CarriesVerdict keeps the search for checks away from how texts and collections are put together:
// those matter only as the operands of a check, or where they are an enumerated verdict.
func CarriesVerdict(s *flow.Step) bool {
	if s.Within {
		t := s.Value.Type
		return !s.From.Changed && (t.Kind == ir.Bool || (t.Kind == ir.Int || t.Kind == ir.String) && t.Symbol != nil)
	}
	if s.Via != flow.Computed {
		return !s.IsOutput() || !s.Write.Derived
	}
	if from := s.From.Value; from.Op == ir.Binary && from.Type.Kind == ir.Bool {
		return slices.ContainsFunc(from.Args, func(arg *program.Value) bool {
			return arg.Op == ir.Const || arg.Plain().Op == ir.Load && arg.Plain().Args[0].Op == ir.Global
		}) && !s.Value.IsBuiltin("len")
	}
	switch t := s.Value.Type; t.Kind {
	case ir.Bool, ir.Tuple, ir.Interface:
		return true
	case ir.Int:
		return !s.From.Site().IsCall()
	}
	return false
}

// SenseAt returns what it means for the value at a step to be true, given what that means at the start of the walk.
func (r *Roles) SenseAt(s *flow.Step, sense Sense) Sense {
	for _, step := range slices.Backward(s.Chain()) {
		if step.Via == flow.Decides {
			if step.Chosen == nil {
				return Unknown
			}
			if sense = r.SenseOf(step.Chosen, sense); !step.Edge.True {
				sense = -sense
			}
		}
		v := step.Value
		switch {
		case v.Op == ir.Not && step != s:
			sense = -sense
		case v.Op != ir.Binary:
		case step == s && v.Text() == "!=":
			sense = -sense
		case step == s:
		case v.Text() == "==" && v.Args[1].IsZero(), v.Text() == "!=" && !v.Args[1].IsZero(), v.Text() == "<":
			sense = -sense
		}
	}
	return sense
}
