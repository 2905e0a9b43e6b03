package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Lever is a value that has a say in a verdict: a result, or the condition of a branch.
type Lever struct {
	Value     *program.Value
	Polarity  Polarity // of its being true
	Bypasses  bool     // one way lets the request through without the check that the other makes
	Overrules bool     // it can spare a request that a check has turned down
	Decision  *Decision
}

// relayDepth is how many callers above a decision are searched for ways around it, unless they return its verdict.
const relayDepth = 3

// Levers returns the values that have a say in verdicts, in the decisions and in the functions that act on them.
func (r *Enforcement) Levers() []Lever {
	if r.levers != nil {
		return r.levers
	}
	type relay struct {
		fn       *program.Func
		decision *Decision
		depth    int
	}
	var queue []relay
	judges := map[*program.Func]bool{}
	for _, d := range r.Decisions {
		queue, judges[d.Func] = append(queue, relay{d.Func, d, 0}), true
	}
	for i := 0; i < len(queue); i++ {
		for _, call := range queue[i].fn.Callers {
			depth := queue[i].depth + 1
			if r.returnsVerdictOf(call) {
				depth--
			}
			if caller := call.Func(); !judges[caller] && depth <= relayDepth && len(call.Targets()) > 0 {
				queue, judges[caller] = append(queue, relay{caller, queue[i].decision, depth}), true
			}
		}
	}
	r.levers = []Lever{}
	for _, item := range queue {
		r.levers = append(r.levers, r.leversIn(item.fn, item.decision, judges)...)
	}
	return r.levers
}

// returnsVerdictOf reports whether the function of a call hands its result on, and does not act on it.
func (r *Enforcement) returnsVerdictOf(call *program.Value) bool {
	fn := call.Func()
	result, _ := r.VerdictResult(fn)
	if result < 0 || slices.ContainsFunc(fn.Values, r.Passes) || call.Type.Kind == ir.Invalid {
		return false
	}
	if r.isNamedForVerdict(fn) || fn.Results[result].Kind == ir.Bool {
		return true
	}
	return slices.ContainsFunc(fn.Returns, func(ret *program.Value) bool {
		withinFunc := valueflow.Query{Visit: func(s *valueflow.Step) bool { return s.Frame == nil }}
		return r.Find(withinFunc, valueflow.Ref{Value: ret.Args[result]}, func(s *valueflow.Step) bool { return s.Site() == call }) != nil
	})
}

// A course holds the blocks of a function in which a request is checked, let through and turned down.
type course struct {
	*Enforcement
	fn             *program.Func
	decision       *Decision
	returnsVerdict bool

	checks, passes, refusals []*program.Block
}

func (r *Enforcement) leversIn(fn *program.Func, d *Decision, judges map[*program.Func]bool) []Lever {
	c := r.courseOf(fn, d, judges)
	levers := c.noteResults()
	for _, b := range fn.Blocks {
		if b.Condition() == nil {
			continue
		}
		for _, edge := range []program.Edge{{From: b, True: true}, {From: b}} {
			if lever, ok := c.leverAt(edge); ok {
				levers = append(levers, lever)
			}
		}
	}
	return levers
}

func (r *Enforcement) courseOf(fn *program.Func, d *Decision, judges map[*program.Func]bool) *course {
	c := &course{Enforcement: r, fn: fn, decision: d}
	if own := r.DecisionOf(fn); own != nil {
		c.decision, c.returnsVerdict = own, !slices.ContainsFunc(fn.Values, r.Passes)
		for _, check := range own.Checks {
			c.checks = append(c.checks, check.Site().Block)
		}
	}
	callsOneOf := func(v *program.Value, set map[*program.Func]bool) bool {
		return v.IsCall() && slices.ContainsFunc(v.Targets(), func(callee *program.Func) bool { return set[callee] })
	}
	for _, b := range fn.Blocks {
		for _, v := range b.Values {
			if callsOneOf(v, judges) {
				c.checks = append(c.checks, b)
				c.returnsVerdict = c.returnsVerdict || r.returnsVerdictOf(v) && !callsOneOf(v, r.outcomes.passing)
			} else if r.Passes(v) {
				c.passes = append(c.passes, b)
			}
		}
		if r.Refusal(b) != nil {
			c.refusals = append(c.refusals, b)
		}
	}
	return c
}

// noteResults counts each returned verdict as a pass or a refusal, and returns them as levers.
func (c *course) noteResults() (levers []Lever) {
	result, sense := c.VerdictResult(c.fn)
	if result < 0 || !c.returnsVerdict {
		return nil
	}
	if sense == Unknown && c.fn.Results[result].Kind == ir.Bool {
		sense = Allows
	}
	for _, ret := range c.fn.Returns {
		value := ret.Args[result]
		levers = append(levers, Lever{Value: value, Polarity: sense, Decision: c.decision})
		switch meaning := c.PolarityOf(value, sense); {
		case meaning == Denies || slices.Contains(c.refusals, ret.Block):
			c.refusals = append(c.refusals, ret.Block)
		case meaning == Allows || !value.Type.IsError():
			c.passes = append(c.passes, ret.Block)
		}
	}
	return levers
}

// leverAt returns the condition of a branch as a lever, if taking edge has a say in the verdict.
func (c *course) leverAt(edge program.Edge) (lever Lever, ok bool) {
	b := edge.From
	lever = Lever{Value: b.Condition(), Decision: c.decision, Bypasses: c.bypasses(edge)}
	if spares := c.spares(edge); spares || lever.Bypasses {
		if lever.Polarity = Allows; !edge.True {
			lever.Polarity = Denies
		}
		lever.Overrules = spares && c.followsRefusal(c.fn, b)
		return lever, true
	}
	return lever, c.picks(edge) || c.isGuard(c.fn, b) || readsKeptVerdict(lever.Value, c.decision) && slices.ContainsFunc(c.checks, edge.Leads)
}

// bypasses reports whether an edge lets the request through without a check that the other way makes.
func (c *course) bypasses(edge program.Edge) bool {
	other := edge.Other()
	return edge.LeadsAround(c.passes, c.checks) && slices.ContainsFunc(c.checks, other.Leads) &&
		(edge.From.Loop() != nil || !other.LeadsAround(c.passes, c.checks))
}

// spares reports whether an edge avoids the refusal that the other way leads straight to, and is not just the way to another.
func (c *course) spares(edge program.Edge) bool {
	avoids := slices.ContainsFunc(c.refusals, func(refusal *program.Block) bool {
		gates := refusal.Gates()
		return slices.Contains(gates, edge.Other()) && !slices.Contains(gates, edge)
	})
	leads := func(blocks []*program.Block) bool { return slices.ContainsFunc(blocks, edge.Leads) }
	return avoids && (leads(c.passes) || leads(c.checks) || !leads(c.refusals))
}

// picks reports whether, in the decision itself, an edge chooses one check or verdict where the other way leads to another.
func (c *course) picks(edge program.Edge) bool {
	other := edge.Other()
	if c.decision.Func != c.fn || c.failsAtOnce(other) || c.Refusal(other.To()) != nil {
		return false
	}
	chooses := slices.ContainsFunc(c.checks, edge.Guards) || c.returnsVerdict && slices.ContainsFunc(c.passes, edge.Guards)
	return chooses && (slices.ContainsFunc(c.checks, other.Leads) || slices.ContainsFunc(c.refusals, other.Leads))
}

// followsRefusal reports whether a block runs only when one of fn's own checks has said no.
func (r *Enforcement) followsRefusal(fn *program.Func, b *program.Block) bool {
	d := r.DecisionOf(fn)
	return d != nil && slices.ContainsFunc(d.Checks, func(c *Check) bool { return c.Guard.From != nil && c.Guard.Guards(b) })
}

// isGuard reports whether a block branches on one of fn's own checks.
func (r *Enforcement) isGuard(fn *program.Func, b *program.Block) bool {
	d := r.DecisionOf(fn)
	return d != nil && slices.ContainsFunc(d.Checks, func(c *Check) bool { return c.Guard.From == b })
}

// readsKeptVerdict reports whether cond tests a field in which a decision notes its outcome.
func readsKeptVerdict(cond *program.Value, d *Decision) bool {
	if cond.Op == ir.Binary {
		cond = cond.Args[0]
	}
	if cond.Op != ir.Load || cond.Args[0].Op != ir.Field || cond.Args[0].Symbol.Owner == nil {
		return false
	}
	return slices.ContainsFunc(d.Func.Values, func(v *program.Value) bool {
		return v.Op == ir.Store && v.Args[0].Symbol == cond.Args[0].Symbol && v.Args[1].Op == ir.Const &&
			slices.ContainsFunc(d.Checks, func(c *Check) bool { return slices.Contains(v.Block.Controls(), c.Guard) })
	})
}

// Matters reports whether the two ways of the branch at a Decides step can give different results.
// A branch that only picks among error messages does not.
func (r *Enforcement) Matters(s *valueflow.Step) bool {
	choice := s.From.Value
	call, result := choice.Source()
	if !call.IsCall() || s.Frame == nil || s.Frame.Call != call || call.IsOpaque() {
		return true
	}
	results := func(edge program.Edge) (values []*program.Value, fails bool) {
		for _, ret := range s.Frame.Callee.Returns {
			if v := ret.Args[result]; !edge.Leads(ret.Block) {
				continue
			} else if r.Row(v, nil, model.Fail) != nil {
				fails = true
			} else {
				values = append(values, v)
			}
		}
		slices.SortFunc(values, func(a, b *program.Value) int { return a.Seq() - b.Seq() })
		return slices.Compact(values), fails
	}
	one, oneFails := results(s.Edge)
	other, otherFails := results(s.Edge.Other())
	return oneFails != otherFails || !slices.Equal(one, other) || s.Edge.From.Loop() != nil
}
