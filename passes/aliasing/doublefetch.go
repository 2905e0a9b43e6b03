package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A supervisor is the code that answers the calls which it intercepts by seccomp or ptrace.
type supervisor struct {
	*check.Subject
	answering *program.Sites
	reading   *program.Sites
	flaws     []flaw
	resuming  *program.Sites // a tracee
	answers   memo.Map[*program.Value, answer]
	helpers   map[*program.Frame]answer
	judged    memo.Map[*program.Value, *valueflow.Step]
	loops     map[*program.Func]bool
	budget    valueflow.Budget
}

// checkDoubleFetch finds bytes of the tool's memory that decide a call which the kernel then reads again.
func checkDoubleFetch(s *check.Subject) {
	if len(s.Replies) == 0 {
		return
	}
	answering := s.Calls(model.Refuse)
	for _, reply := range s.Replies {
		answering = append(answering, reply.At)
	}
	var reading []*program.Value
	for _, call := range s.Calls(model.PeekMemory, model.ReadAt) {
		for _, w := range s.WritesBy(call) {
			if s.ReadsToolMemory(&valueflow.Step{Ref: valueflow.Ref{Value: call}, Write: w}) {
				reading = append(reading, call)
			}
		}
	}
	if len(reading) == 0 {
		return
	}
	sv := &supervisor{
		Subject:   s,
		answering: program.NewSites(answering...),
		reading:   program.NewSites(reading...),
		resuming:  program.NewSites(s.Calls(model.Continue)...),
		loops:     map[*program.Func]bool{},
		helpers:   map[*program.Frame]answer{},
		budget:    s.NewBudget(reading[0].Func()),
	}
	sv.findLoops()
	for _, fn := range s.Funcs {
		if sv.answering.ReachedBy(fn) {
			sv.check(fn)
		}
	}
	for _, f := range sv.flaws {
		// A helper that carries out its caller's verdict shares the caller's flaw.
		fn := f.edge.From.Func
		if valueflow.Outermost(f.read.Ref).Func() == fn || !slices.ContainsFunc(fn.Callers, sv.isInFlawedFunc) {
			sv.report(f)
		}
	}
}

func (sv *supervisor) isInFlawedFunc(v *program.Value) bool {
	return slices.ContainsFunc(sv.flaws, func(f flaw) bool { return f.edge.From.Func == v.Func() })
}

func blocksOf(values []*program.Value) (blocks []*program.Block) {
	for _, v := range values {
		blocks = append(blocks, v.Block)
	}
	return blocks
}

// check reports the first branch of fn at which the tool's bytes choose between refusing and going on.
func (sv *supervisor) check(fn *program.Func) {
	refusals := sv.sites(fn, func(a answer) bool { return a&^(emulates|rewrites) == refuses })
	goOns := sv.sites(fn, func(a answer) bool { return a == continues })
	takeOvers := sv.sites(fn, func(a answer) bool { return a&continues == 0 && a&(refuses|emulates|rewrites) != 0 })

	var choices []program.Edge // each leads away from a refusal
	for _, refusal := range refusals {
		for _, edge := range refusal.Block.Gates() {
			choices = append(choices, edge.Other())
		}
	}
	for _, goOn := range goOns {
		byDefault := slices.ContainsFunc(refusals, func(v *program.Value) bool { return v.Block != goOn.Block && v.Dominates(goOn) })
		for _, edge := range goOn.Block.AllControls() {
			if edge.Other().Leads(goOn.Block) {
				continue
			}
			if byDefault || sv.onlyRefuses(edge.Other(), refusals, goOns) || sameSwitch(edge, refusals) {
				choices = append(choices, edge)
			}
		}
	}
	for _, edge := range choices {
		if resume := sv.resumeAfter(edge, goOns, takeOvers); resume != nil {
			if read := sv.bytesBehind(edge.From.Condition()); read != nil {
				sv.flaws = append(sv.flaws, flaw{resume, edge, read, "the call is allowed to go on"})
				return
			}
		}
	}
	sv.checkInjection(fn, goOns, takeOvers)
}

// sameSwitch reports whether another case of the switch that an edge belongs to is a refusal.
func sameSwitch(edge program.Edge, refusals []*program.Value) bool {
	cond := edge.From.Condition()
	if !edge.True || cond.Op != ir.Binary {
		return false
	}
	return slices.ContainsFunc(refusals, func(refusal *program.Value) bool {
		return slices.ContainsFunc(refusal.Block.Controls(), func(other program.Edge) bool {
			theirs := other.From.Condition()
			if !other.True || other.From == edge.From {
				return false
			}
			return theirs.Op == ir.Binary && theirs.Args[0] == cond.Args[0] && theirs.Args[1].Op == ir.Const
		})
	})
}

// onlyRefuses reports whether every way on from an edge ends in a refusal that the supervisor chooses.
func (sv *supervisor) onlyRefuses(edge program.Edge, refusals, goOns []*program.Value) bool {
	refusing := blocksOf(refusals)
	if !slices.ContainsFunc(refusing, edge.Leads) || edge.LeadsAround(edge.From.Func.Ends(), refusing) {
		return false
	}
	isRelayed := func(refusal *program.Value) bool { return edge.Leads(refusal.Block) && !sv.isChosen(refusal) }
	return !slices.ContainsFunc(blocksOf(goOns), edge.Leads) && !slices.ContainsFunc(refusals, isRelayed)
}

// isChosen tells an errno that the supervisor picks from one that it relays from a call of its own.
func (sv *supervisor) isChosen(refusal *program.Value) bool {
	if sv.Refusal(refusal.Block) != nil {
		return true
	}
	return slices.ContainsFunc(refusal.Args, func(arg *program.Value) bool { return arg.Op == ir.Const && !arg.IsZero() })
}

// checkInjection finds a descriptor that the tool is given on the strength of its bytes, after which the call goes on.
func (sv *supervisor) checkInjection(fn *program.Func, goOns, takeOvers []*program.Value) {
	d := sv.DecisionOf(fn)
	for _, inject := range sv.sites(fn, func(a answer) bool { return a == injects }) {
		var resume *program.Value
		emulatesAfter := func(v *program.Value) bool { return inject.Precedes(v) && sv.answerOf(v)&emulates != 0 }
		if i := slices.IndexFunc(goOns, inject.Precedes); i >= 0 {
			resume = goOns[i]
		} else if !slices.ContainsFunc(takeOvers, emulatesAfter) && sv.defaultResume(inject) != nil {
			resume = inject
		}
		if resume == nil {
			continue
		}
		for _, edge := range inject.Block.AllControls() {
			cond := edge.From.Condition()
			isGuard := d != nil && slices.ContainsFunc(d.Checks, func(c *policy.Check) bool { return c.Guard.From == edge.From })
			isJudged := isGuard || sv.asksDecision(cond)
			if read := sv.bytesBehind(cond); isJudged && read != nil && !edge.Other().Leads(inject.Block) {
				sv.flaws = append(sv.flaws, flaw{resume, edge, read, "the tool is given a descriptor and the call goes on"})
				return
			}
		}
	}
}

func (sv *supervisor) asksDecision(cond *program.Value) bool {
	return sv.Find(valueflow.Query{Derive: true}, valueflow.Ref{Value: cond}, func(s *valueflow.Step) bool { return sv.CallsDecision(s.Site()) }) != nil
}

// A flaw is a read of the tool's memory that decides an edge, after which the call goes on.
type flaw struct {
	resume  *program.Value
	edge    program.Edge
	read    *valueflow.Step
	outcome string
}

func (sv *supervisor) report(f flaw) {
	resume, read := f.resume, f.read
	var t check.Trace
	t.Add(read.Value, "%s copies bytes out of the tool's memory", read.Value.CalleeName())
	t.Flow(read)
	t.Add(f.edge.From.Condition(), "the copy decides what becomes of the call")
	t.Add(resume, "%s; the kernel reads the tool's memory afresh", f.outcome)
	sv.Report(resume, finding.Finding{
		Rule:    "double-fetch",
		Message: fmt.Sprintf("%s judges a copy of the tool's memory and then lets the kernel read that memory again; another thread of the tool can change it in between", f.edge.From.Func),
		Trace:   t,
		Remedy:  "Make the call in the supervisor from the copy that was checked, and reply with its result instead of continuing. For a socket call, take the tool's socket with unix.PidfdGetfd. For an open, inject the descriptor. An exec cannot be made that way, so leave its check to Landlock or another LSM. NotifIDValid does not close this gap.",
	})
}
