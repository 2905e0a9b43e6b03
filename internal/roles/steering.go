package roles

import (
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
)

// A Lever is a value that has a say in a verdict: a result, or the condition of a branch.
type Lever struct {
	Value     *program.Value
	Sense     Sense // of its being true
	Bypasses  bool  // one way lets the request through without the check that the other makes
	Overrules bool  // it can spare a request that a check has turned down
	Decision  *Decision
}

// relayDepth is how many callers above a decision are searched for ways around it, unless they return its verdict.
const relayDepth = 3

// Levers returns the values that have a say in verdicts, in the decisions and in the functions that act on them.
func (r *Roles) Levers() []Lever {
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
func (r *Roles) returnsVerdictOf(call *program.Value) bool {
	fn := call.Func()
	result, _ := r.VerdictResult(fn)
	if result < 0 || slices.ContainsFunc(fn.Values, r.Passes) || call.Type.Kind == ir.Invalid {
		return false
	}
	if named, _ := r.verdictResult(fn, false); named >= 0 || fn.Results[result].Kind == ir.Bool {
		return true
	}
	return slices.ContainsFunc(fn.Returns, func(ret *program.Value) bool {
		return r.Find(flow.Query{Visit: func(s *flow.Step) bool { return s.Frame == nil }}, flow.Ref{Value: ret.Args[result]}, func(s *flow.Step) bool { return s.Site() == call }) != nil
	})
}

func (r *Roles) leversIn(fn *program.Func, d *Decision, judges map[*program.Func]bool) (levers []Lever) {
	var checks, passes, refusals []*program.Block
	returnsVerdict := false
	if own := r.DecisionOf(fn); own != nil {
		d, returnsVerdict = own, !slices.ContainsFunc(fn.Values, r.Passes)
		for _, check := range own.Checks {
			checks = append(checks, check.Site().Block)
		}
	}
	for _, b := range fn.Blocks {
		for _, v := range b.Values {
			if v.IsCall() && slices.ContainsFunc(v.Targets(), func(callee *program.Func) bool { return judges[callee] }) {
				checks = append(checks, b)
				returnsVerdict = returnsVerdict || r.returnsVerdictOf(v) && !slices.ContainsFunc(v.Targets(), func(callee *program.Func) bool { return r.outcomes.passing[callee] })
			} else if r.Passes(v) {
				passes = append(passes, b)
			}
		}
		if r.Refusal(b) != nil {
			refusals = append(refusals, b)
		}
	}
	if result, sense := r.VerdictResult(fn); result >= 0 && returnsVerdict {
		if sense == Unknown && fn.Results[result].Kind == ir.Bool {
			sense = Allows
		}
		for _, ret := range fn.Returns {
			value := ret.Args[result]
			levers = append(levers, Lever{Value: value, Sense: sense, Decision: d})
			switch meaning := r.SenseOf(value, sense); {
			case meaning == Denies || slices.Contains(refusals, ret.Block):
				refusals = append(refusals, ret.Block)
			case meaning == Allows || !value.Type.IsError():
				passes = append(passes, ret.Block)
			}
		}
	}

	for _, b := range fn.Blocks {
		cond := b.Condition()
		if cond == nil {
			continue
		}
		for _, edge := range []program.Edge{{From: b, True: true}, {From: b}} {
			other := edge.Other()
			bypasses := LeadsAround(edge, passes, checks) && (!LeadsAround(other, passes, checks) || b.Loop() != nil) && slices.ContainsFunc(checks, other.Leads)
			spares := slices.ContainsFunc(refusals, func(refusal *program.Block) bool {
				return slices.Contains(Guards(refusal), other) && !slices.Contains(Guards(refusal), edge)
			}) && (slices.ContainsFunc(passes, edge.Leads) || slices.ContainsFunc(checks, edge.Leads) || !slices.ContainsFunc(refusals, edge.Leads))
			picks := d.Func == fn && (slices.ContainsFunc(checks, edge.Guards) || returnsVerdict && slices.ContainsFunc(passes, edge.Guards)) && !r.failsAtOnce(other) && r.Refusal(other.To()) == nil &&
				(slices.ContainsFunc(checks, other.Leads) || slices.ContainsFunc(refusals, other.Leads))
			if bypasses || spares || picks || r.isGuard(fn, b) || readsKeptVerdict(cond, d) && slices.ContainsFunc(checks, edge.Leads) {
				sense := Allows
				if !bypasses && !spares {
					sense = Unknown
				} else if !edge.True {
					sense = Denies
				}
				levers = append(levers, Lever{cond, sense, bypasses, spares && r.followsRefusal(fn, b), d})
			}
		}
	}
	return levers
}

// followsRefusal reports whether a block runs only when one of fn's own checks has said no.
func (r *Roles) followsRefusal(fn *program.Func, b *program.Block) bool {
	d := r.DecisionOf(fn)
	return d != nil && slices.ContainsFunc(d.Checks, func(c *Check) bool { return c.Guard.From != nil && c.Guard.Guards(b) })
}

// isGuard reports whether a block branches on one of fn's own checks.
func (r *Roles) isGuard(fn *program.Func, b *program.Block) bool {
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

// Site returns the instruction of the decision itself that makes the check or leads to it.
func (c *Check) Site() *program.Value {
	for _, step := range c.Match.Chain() {
		if step.Frame == nil && step.Value.Func() == c.Decision.Func {
			return step.Value
		}
	}
	return c.Match.Value
}

// Ends returns the blocks in which fn, or a turn of its loop, ends.
func Ends(fn *program.Func) []*program.Block {
	return slices.DeleteFunc(slices.Clone(fn.Blocks), func(b *program.Block) bool { return len(b.Next()) == len(b.Succs) && len(b.Succs) > 0 })
}

// LeadsAround reports whether a goal can follow the edge without any of the obstacles running first.
func LeadsAround(edge program.Edge, goals, obstacles []*program.Block) bool {
	if len(goals) == 0 || !slices.Contains(edge.From.Next(), edge.To()) {
		return false
	}
	seen := map[*program.Block]bool{}
	var search func(*program.Block) bool
	search = func(b *program.Block) bool {
		if seen[b] || slices.Contains(obstacles, b) {
			return false
		}
		seen[b] = true
		return slices.Contains(goals, b) || slices.ContainsFunc(b.Next(), search)
	}
	return search(edge.To())
}

// Matters reports whether the two ways of the branch at a Decides step can give different results.
// A branch that only picks among error messages does not.
func (r *Roles) Matters(s *flow.Step) bool {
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
