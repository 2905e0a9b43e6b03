package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// The marks of a slice from the rules say what it would mean for the data to be missing.
const (
	denying  uint8 = 1 << iota // less is refused
	allowing                   // less is let through
)

// loading holds the calls that can fail and whose results become rules.
type loading struct {
	*check.Subject
	reading *program.Sites // the calls that read or decode a document
	checks  map[valueflow.Ref]*policy.Check
	calls   []*program.Value
	flows   map[*program.Value][]*valueflow.Step // from each call to the rules
}

// checkFailedLoads finds deny rules, or a whole check, that are left out because they have failed to load or to compile.
//
//	_, block, err := net.ParseCIDR(text)
//	if err != nil { continue }
//	denied = append(denied, block)
func checkFailedLoads(s *check.Subject) {
	l := &loading{Subject: s, checks: map[valueflow.Ref]*policy.Check{}, flows: map[*program.Value][]*valueflow.Step{}}
	var rules []valueflow.Ref
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			if c.Rules.Value != nil && d.Level() == evidence.Certain {
				rules, l.checks[c.Rules] = append(rules, c.Rules), c
			}
		}
	}
	if len(rules) == 0 {
		return
	}
	l.reading = program.NewSites(s.Calls(model.ReadFile, model.Decode, model.Restore)...)
	s.Slice(valueflow.Query{Derive: true, Heap: true, Ascend: true, Admit: l.admit, Visit: l.visit}, rules...)
	for _, call := range l.calls {
		l.judge(call)
	}
}

// admit follows the rules and the texts that they are made from. A field on the way that is named for denying or allowing says which they do.
func (l *loading) admit(s *valueflow.Step) bool {
	t := s.Value.Type
	if s.IsFailure() || t.IsContext() || t.In(model.Request, model.Connection) {
		return false
	}
	if s.Via == valueflow.Computed && !s.IsOutput() && !isDocument(t) {
		return false
	}
	if v := s.Value; v.IsOwnField() && v.Type.Kind != ir.Bool {
		s.Mark = markOf(policy.PolarityOfName(v.Symbol.Base()), s.Mark)
	}
	return true
}

// isDocument reports whether t can hold rules that have yet to be parsed.
func isDocument(t *program.Type) bool {
	return t.Innermost().Kind == ir.String || t.Kind == ir.Slice && t.Elem.Kind == ir.Int || t.Source() == model.Destination
}

func markOf(p policy.Polarity, otherwise uint8) uint8 {
	switch p {
	case policy.Denies:
		return denying
	case policy.Allows:
		return allowing
	}
	return otherwise
}

func (l *loading) visit(s *valueflow.Step) bool {
	if s.From == nil {
		s.Mark = markOf(l.checks[s.Ref].Polarity, 0)
	}
	call := s.Site()
	if !call.IsCall() {
		return true
	}
	if typestate.CanFail(call) && (l.reads(call) || compiles(s)) {
		if l.flows[call] == nil {
			l.calls = append(l.calls, call)
		}
		l.flows[call] = append(l.flows[call], s)
	}
	return l.Row(call, nil, model.ReadFile, model.Open, model.Restore, model.Egress, model.Resolve) == nil
}

func (l *loading) reads(call *program.Value) bool {
	return l.reading.Has(call) || slices.ContainsFunc(call.Callees(), l.reading.ReachedBy)
}

// compiles reports whether a step is a call that turns one text into the very rule that is checked.
func compiles(s *valueflow.Step) bool {
	call := s.Site()
	return !s.Changed && s.Value.Type.Kind != ir.String && slices.ContainsFunc(call.Arguments(), func(arg *program.Value) bool { return arg.Type.Kind == ir.String })
}

func (l *loading) judge(call *program.Value) {
	edges := failingEdges(call)
	if len(edges) > 0 && !slices.ContainsFunc(edges, func(e program.Edge) bool { return !e.To().ReturnsFailure() }) {
		return
	}
	flows := l.flows[call]
	i := slices.IndexFunc(flows, func(s *valueflow.Step) bool { return s.Mark == denying || l.addsCheck(s) != nil })
	if i < 0 || !l.reads(call) && l.isConstant(call) {
		return
	}
	flow := flows[i]
	a := afterFailure(l.Subject, call, func(v *program.Value) bool { return l.isOtherSource(v, call) })
	if len(a.returns) == 0 && !slices.ContainsFunc(a.calls, l.serves) || a.hasStrictTwin() {
		return
	}
	c := l.checks[flow.Start().Ref]
	outcome := "goes on without the rules that deny"
	if stage := l.addsCheck(flow); stage != nil && !a.reaches(stage) {
		outcome = "leaves out the check"
	} else if flow.Mark != denying || slices.ContainsFunc(flows, func(s *valueflow.Step) bool { return s.Mark == allowing }) {
		return // the allow list is empty as well
	}
	if !l.losesRules(a, flow) {
		return
	}
	t := a.trace()
	t.Flow(flow)
	t.Add(c.Site(), "%s decides by what is left", c.Decision.Func)
	reportFailOpen(a, t, c.Decision.Level(), fmt.Sprintf("%s %s, so %s lets through what it should refuse", call.Func(), outcome, c.Decision.Func),
		"Return the error, keep the previous rules, or refuse everything until the rules have loaded.")
}

func (a *aftermath) reaches(v *program.Value) bool {
	return slices.ContainsFunc(v.Block.Preds, func(pred *program.Block) bool { return a.crossed[[2]*program.Block{pred, v.Block}] }) || v.Block == a.call.Block
}

func (l *loading) serves(call *program.Value) bool {
	return l.StartsTool(call) || l.Row(call, nil, model.Dispatch) != nil
}

// isConstant reports whether all the texts that a call is given are compiled in, so that it cannot fail.
func (l *loading) isConstant(call *program.Value) bool {
	return !slices.ContainsFunc(call.Arguments(), func(arg *program.Value) bool {
		return slices.ContainsFunc(l.Texts(valueflow.Ref{Value: arg}), func(text string) bool { return valueflow.Constant(text) != text })
	})
}

// isOtherSource reports whether v gets the rules in another way, because the call has failed.
func (l *loading) isOtherSource(v, failed *program.Value) bool {
	if !v.IsCall() || v.Func() != failed.Func() || l.Row(v, nil, model.Log) != nil || len(v.ResultTypes()) == 0 {
		return false
	}
	if slices.ContainsFunc(failingEdges(failed), func(e program.Edge) bool { return e.Other().Leads(v.Block) }) {
		return false
	}
	return l.flows[v] != nil || slices.ContainsFunc(v.ResultTypes(), func(t *program.Type) bool { return t.Source() == model.Destination })
}

// addsCheck returns the instruction by which the function of a call makes its result one of a list of checks, or nil.
func (l *loading) addsCheck(flow *valueflow.Step) *program.Value {
	fn := flow.Value.Func()
	for _, user := range flow.Value.Users() {
		if user.Op != ir.Bound && user.Op != ir.Box || user.Op == ir.Bound && !l.LeadsToDecision(user.Symbol.Func) {
			continue
		}
		if user.Op == ir.Box && len(user.Type.Methods) == 0 {
			continue
		}
		if slices.ContainsFunc(fn.Values, func(store *program.Value) bool {
			return store.Op == ir.Store && store.Args[0].Op == ir.Index && (store.Args[1] == user || store.Args[1].Op == ir.Copy && store.Args[1].Args[0] == user)
		}) {
			return user
		}
	}
	return nil
}

// losesRules reports whether a function hands on nothing, or something empty, in place of the rules. In live code, to store nothing keeps the previous ones.
func (l *loading) losesRules(a *aftermath, flow *valueflow.Step) bool {
	fn := a.call.Func()
	for s := flow; s != nil; s = s.From {
		if s.Value.Func() != fn {
			continue
		}
		if v := s.Value; v.Op == ir.Phi && v.Block.Loop() == a.call.Block.Loop() && !v.Type.IsCollection() && !a.onlyYieldsEmpty(v) {
			return false
		}
		if w := s.Write; w != nil && w.At.Func() == fn && !w.IsLocal() && !s.IsOutput() {
			return a.ran[w.At] || a.call.Block.Loop() != nil && !a.call.Block.Loop().Open || !l.IsLive(w.At)
		}
		switch reader := s.Reader(); {
		case reader == nil || s.From == nil || s.From.Value.Func() == fn:
		case reader.Op == ir.Return:
			i := slices.Index(reader.Args, s.Value)
			return slices.ContainsFunc(a.returns, func(ret *program.Value) bool {
				return ret == reader || i >= 0 && a.onlyYieldsEmpty(ret.Args[i]) && !tellsByFlag(ret)
			})
		case reader.IsCall() && !isReturnedTo(s, fn):
			return a.ran[reader] || !l.IsLive(reader)
		}
	}
	return !l.IsLive(a.call) || a.call.Block.Loop() != nil
}

// isReturnedTo reports whether the data at a step comes back to fn.
func isReturnedTo(s *valueflow.Step, fn *program.Func) bool {
	return s.From.Frame != nil && s.From.Passes(func(later *valueflow.Step) bool { return later.Value.Func() == fn })
}

func tellsByFlag(ret *program.Value) bool {
	return slices.ContainsFunc(ret.Args, func(v *program.Value) bool { return v.Type.Kind == ir.Bool })
}

// onlyYieldsEmpty reports whether, after the failure, v is nil, a new object, or the result of the call itself.
func (a *aftermath) onlyYieldsEmpty(v *program.Value) bool {
	return !slices.ContainsFunc(a.values(v), func(v *program.Value) bool {
		if site, _ := v.Source(); v.IsZero() || site == a.call {
			return false
		}
		if v.Op == ir.Load {
			v = v.Args[0]
		}
		return v.Op != ir.Alloc
	})
}
