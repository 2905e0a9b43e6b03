package policy

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Condition is a value on which a verdict depends: a result, or the condition of a branch.
type Condition struct {
	Value     *program.Value
	Polarity  Polarity // of its being true
	Bypasses  bool     // one way lets the request through without the check that the other makes
	Overrules bool     // it can spare a request that a check has turned down
	Decision  *Decision
}

// Conditions returns the values on which verdicts depend, in the decisions and in the functions that relay them.
func (r *Enforcement) Conditions() []Condition {
	if r.conditions == nil {
		r.conditions = []Condition{}
		rs := r.findRelays()
		r.relayed = rs.decision
		for _, fn := range rs.funcs {
			r.conditions = append(r.conditions, rs.outlineOf(fn).findConditions()...)
		}
	}
	return r.conditions
}

// IsRelay reports whether fn is a decision, hands a request down to one, or acts on its verdict.
func (r *Enforcement) IsRelay(fn *program.Func) bool {
	r.Conditions()
	return r.relayed[fn] != nil
}

// An outline holds the blocks of a function in which a request is checked, let through and turned down.
type outline struct {
	*Enforcement
	fn             *program.Func
	decision       *Decision
	own            []*Check // those that fn makes itself
	returnsVerdict bool

	checks, passes, refusals []*program.Block
}

func (rs *relays) outlineOf(fn *program.Func) *outline {
	o := &outline{Enforcement: rs.Enforcement, fn: fn, decision: rs.decision[fn]}
	if o.decision.Func == fn {
		o.own, o.returnsVerdict = o.decision.Checks, !slices.ContainsFunc(fn.Values, rs.Passes)
	}
	for _, check := range o.own {
		o.checks = append(o.checks, check.Site().Block)
	}
	mayPass := func(callee *program.Func) bool { return rs.outcomes.passing[callee] }
	for _, b := range fn.Blocks {
		for _, v := range b.Values {
			switch {
			case rs.isCalledBy(v):
				o.checks = append(o.checks, b)
				if !o.returnsVerdict && !slices.ContainsFunc(v.Targets(), mayPass) {
					o.returnsVerdict = rs.returnsVerdictOf(v)
				}
			case rs.Passes(v):
				o.passes = append(o.passes, b)
			}
		}
		if rs.Refusal(b) != nil {
			o.refusals = append(o.refusals, b)
		}
	}
	return o
}

func (o *outline) findConditions() []Condition {
	conditions := o.noteResults()
	for _, b := range o.fn.Blocks {
		if b.Condition() == nil {
			continue
		}
		for _, edge := range []program.Edge{{From: b, True: true}, {From: b}} {
			if c, ok := o.conditionAt(edge); ok {
				conditions = append(conditions, c)
			}
		}
	}
	return conditions
}

// noteResults counts each returned verdict as a pass or a refusal, and returns them as conditions.
func (o *outline) noteResults() (conditions []Condition) {
	result, polarity := o.VerdictResult(o.fn)
	if result < 0 || !o.returnsVerdict {
		return nil
	}
	if polarity == Unknown && o.fn.Results[result].Kind == ir.Bool {
		polarity = Allows
	}
	for _, ret := range o.fn.Returns {
		value := ret.Args[result]
		conditions = append(conditions, Condition{Value: value, Polarity: polarity, Decision: o.decision})
		switch meaning := o.PolarityOf(value, polarity); {
		case meaning == Denies, slices.Contains(o.refusals, ret.Block):
			o.refusals = append(o.refusals, ret.Block)
		case meaning == Allows, !value.Type.IsError():
			o.passes = append(o.passes, ret.Block)
		}
	}
	return conditions
}

// conditionAt returns the condition of a branch, if the verdict depends on whether edge is taken.
func (o *outline) conditionAt(edge program.Edge) (c Condition, ok bool) {
	b := edge.From
	c = Condition{Value: b.Condition(), Decision: o.decision, Bypasses: o.bypasses(edge)}
	spares := o.spares(edge)
	switch {
	case spares, c.Bypasses:
		if c.Polarity = Allows; !edge.True {
			c.Polarity = Denies
		}
		c.Overrules = spares && o.followsRefusal(b)
		return c, true
	case o.picks(edge), o.isGuard(b):
		return c, true
	}
	return c, readsKeptVerdict(c.Value, o.decision) && slices.ContainsFunc(o.checks, edge.Leads)
}

// bypasses reports whether an edge lets the request through without a check that the other way makes.
func (o *outline) bypasses(edge program.Edge) bool {
	other := edge.Other()
	if !edge.LeadsAround(o.passes, o.checks) || !slices.ContainsFunc(o.checks, other.Leads) {
		return false
	}
	if !slices.ContainsFunc(o.checks, edge.Leads) {
		return true // even if the other way has a bypass of its own
	}
	return edge.From.Loop() != nil || !other.LeadsAround(o.passes, o.checks)
}

// spares reports whether an edge avoids a refusal that the other edge leads straight to, and does not lead only to other refusals.
func (o *outline) spares(edge program.Edge) bool {
	avoids := func(refusal *program.Block) bool {
		gates := refusal.Gates()
		return slices.Contains(gates, edge.Other()) && !slices.Contains(gates, edge)
	}
	switch {
	case !slices.ContainsFunc(o.refusals, avoids):
		return false
	case slices.ContainsFunc(o.passes, edge.Leads), slices.ContainsFunc(o.checks, edge.Leads):
		return true
	}
	return !slices.ContainsFunc(o.refusals, edge.Leads)
}

// picks reports whether, in the decision itself, an edge chooses one check or verdict where the other way leads to another.
func (o *outline) picks(edge program.Edge) bool {
	other := edge.Other()
	switch {
	case o.decision.Func != o.fn, o.failsAtOnce(other), o.Refusal(other.To()) != nil:
		return false
	case !slices.ContainsFunc(o.checks, other.Leads) && !slices.ContainsFunc(o.refusals, other.Leads):
		return false
	case slices.ContainsFunc(o.checks, edge.Guards):
		return true
	}
	return o.returnsVerdict && slices.ContainsFunc(o.passes, edge.Guards)
}

// followsRefusal reports whether a block runs only when one of the function's own checks has said no.
func (o *outline) followsRefusal(b *program.Block) bool {
	return slices.ContainsFunc(o.own, func(c *Check) bool { return c.Guard.From != nil && c.Guard.Guards(b) })
}

// isGuard reports whether a block branches on one of the function's own checks.
func (o *outline) isGuard(b *program.Block) bool {
	return slices.ContainsFunc(o.own, func(c *Check) bool { return c.Guard.From == b })
}

// readsKeptVerdict reports whether cond tests a field in which a decision notes its outcome.
func readsKeptVerdict(cond *program.Value, d *Decision) bool {
	if cond.Op == ir.Binary {
		cond = cond.Args[0]
	}
	if cond.Op != ir.Load || !cond.Args[0].IsOwnField() {
		return false
	}
	return slices.ContainsFunc(d.Func.Values, func(v *program.Value) bool {
		if v.Op != ir.Store || v.Args[0].Symbol != cond.Args[0].Symbol {
			return false
		}
		followsCheck := func(c *Check) bool { return slices.Contains(v.Block.Controls(), c.Guard) }
		return v.Args[1].Op == ir.Const && slices.ContainsFunc(d.Checks, followsCheck)
	})
}

// Matters reports whether the two edges of the branch at a Decides step can give different results.
// A branch that only picks among error messages does not.
func (r *Enforcement) Matters(s *valueflow.Step) bool {
	choice := s.From.Value
	call, result := choice.Source()
	if !call.IsCall() || call.IsOpaque() {
		return true
	}
	if s.Frame == nil || s.Frame.Call != call {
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
