package ledgerorder

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

const refuseUnjudged = "Refuse the request when it cannot be judged. Go on only for an error that shows that there is nothing to judge, such as a process that is gone."

// skipping holds what the search for skipped checks needs.
type skipping struct {
	*check.Subject
	checks   *program.Sites
	fetching *program.Sites                           // the calls that resolve a name, or read from another process
	altering *program.Sites                           // those that change an intercepted call, or end its process
	sites    memo.Map[*program.Value, *program.Sites] // of each check alone
	inputs   *valueflow.Labels
	fetchers memo.Map[valueflow.Ref, []*program.Value] // the calls that feed a subject
	hidden   memo.Map[*program.Func, *program.Value]
	judged   map[*program.Value]bool
	meanings map[*program.Value]policy.Polarity // of the conditions on which verdicts depend
	found    openings
}

// checkSkippedChecks finds a request that is let through because its check, or a call that the check needs, has failed.
//
//	addrs, err := lookup(name)
//	if err != nil { return allow }
func checkSkippedChecks(s *check.Subject) {
	var checks []*policy.Check
	var tests []*program.Value
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			checks, tests = append(checks, c), append(tests, c.Match.Value)
		}
	}
	if len(checks) == 0 {
		return
	}
	for _, c := range s.AddressChecks() {
		checks, tests = append(checks, c), append(tests, c.Match.Value)
	}
	slices.SortStableFunc(checks, func(a, b *policy.Check) int { return cmp.Compare(b.Decision.Level(), a.Decision.Level()) })
	k := &skipping{Subject: s, checks: program.NewSites(tests...), judged: map[*program.Value]bool{}}
	defer k.found.report(s) // even if the budget runs out
	k.fetching = program.NewSites(s.Calls(model.Resolve, model.PeekMemory, model.ReadAt)...)
	k.altering = program.NewSites(s.Calls(model.SetRegisters, model.Refuse, model.Kill)...)
	k.inputs = k.newInputs()
	for _, fn := range s.Funcs {
		if k.checks.ReachedBy(fn) {
			k.checkInputs(fn, checks)
		}
	}
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			k.checkEvaluation(c)
		}
		k.checkUnjudgedCalls(d)
	}
}

// checkInputs judges the calls of fn that fetch what one of the checks tests.
func (k *skipping) checkInputs(fn *program.Func, checks []*policy.Check) {
	for _, call := range fn.Values {
		if !call.IsCall() || !k.mayLoseInput(call) {
			continue
		}
		for _, c := range checks {
			if k.judged[call] || !k.sitesOf(c).ReachedBy(fn) {
				continue
			}
			if k.skippedBy(call, c) != nil && k.feeds(call, c) {
				k.judge(call, c)
			}
		}
	}
}

func (k *skipping) sitesOf(c *policy.Check) *program.Sites {
	return k.sites.Get(c.Match.Value, func() *program.Sites { return program.NewSites(c.Match.Value) })
}

// fetched is the label of what a call yields that fetches, and whose failure may be swallowed.
const fetched valueflow.Label = 1

// stepsToFetch bounds the history of what a check tests.
const stepsToFetch = 4000

func (k *skipping) newInputs() *valueflow.Labels {
	q := valueflow.Query{Derive: true, Limit: stepsToFetch}
	q.Admit = func(s *valueflow.Step) bool {
		if s.Value.IsReceiver() && s.Path.Len() > 1 {
			return false // it lies deep in a long-lived object, and comes from no request
		}
		return !s.IsFailure() && !s.Value.Type.IsContext()
	}
	q.Visit = func(s *valueflow.Step) bool {
		return k.Row(s.Site(), nil, model.Resolve, model.Wait, model.Open, model.ReadFile, model.Egress) == nil
	}
	return k.NewLabels(q, func(s *valueflow.Step) valueflow.Label {
		if call := s.Site(); call.IsCall() && k.mayLoseInput(call) {
			return fetched
		}
		return 0
	})
}

func (k *skipping) mayLoseInput(call *program.Value) bool {
	if typestate.CanFail(call) {
		return k.fetches(call) && maySwallow(call)
	}
	return k.hidesLookup(call) != nil
}

// hidesLookup returns a lookup in the callee whose failure only shows as an empty list of addresses, or nil.
func (k *skipping) hidesLookup(call *program.Value) *program.Value {
	if call.Op != ir.Call || call.IsOpaque() || call.Type.Kind != ir.Slice {
		return nil
	}
	fn := call.Symbol.Func
	return k.hidden.Get(fn, func() *program.Value {
		for _, v := range fn.Values {
			if !v.IsCall() || k.PossibleRow(v, model.Resolve) == nil {
				continue
			}
			a := afterFailure(k.Subject, v, func(other *program.Value) bool { return k.isRetry(other, v) })
			if slices.ContainsFunc(a.returns, func(ret *program.Value) bool { return a.isEmpty(ret.Args[0]) }) {
				return v
			}
		}
		return nil
	})
}

// feeds reports whether a check tests what a call yields.
func (k *skipping) feeds(call *program.Value, c *policy.Check) bool {
	return slices.Contains(k.fetchers.Get(c.Subject, func() (calls []*program.Value) {
		k.inputs.Slice(c.Subject, fetched, func(s *valueflow.Step, _ valueflow.Label) bool {
			calls = append(calls, s.Site())
			return true
		})
		return calls
	}), call)
}

// fetches reports whether a call resolves a name or reads an intercepted call. Where a text merely fails to
// parse as an address, it is usually a name, which other rules are for.
func (k *skipping) fetches(call *program.Value) bool {
	return k.fetching.RunBy(call) || k.PossibleRow(call, model.Resolve) != nil
}

// checkEvaluation judges the calls that make a check, and report a failure apart from their verdict.
func (k *skipping) checkEvaluation(c *policy.Check) {
	var calls []*program.Value
	for _, on := range valueflow.Stack(c.Match.Ref) {
		calls = append(calls, on.Value)
	}
	calls = append(calls, c.Decision.Func.Callers...)
	for _, v := range calls {
		call, _ := v.Source()
		if !call.IsCall() || len(call.ResultTypes()) < 2 || !typestate.CanFail(call) || k.judged[call] {
			continue
		}
		if verdict := call.Result(0); isUsed(verdict) && !slices.ContainsFunc(call.Callees(), k.passes) {
			k.judge(call, c)
		}
	}
}

func (k *skipping) passes(fn *program.Func) bool { return slices.ContainsFunc(fn.Values, k.Passes) }

func (k *skipping) isCheck(v *program.Value) bool {
	return k.checks.RunBy(v)
}

// skippedBy returns an instruction that makes the check, or acts on the verdict of the call, only if the call succeeds.
func (k *skipping) skippedBy(call *program.Value, c *policy.Check) *program.Value {
	own, edges := k.sitesOf(c), failingEdges(call)
	makes := func(v *program.Value) bool {
		return own.RunBy(v)
	}
	candidates := slices.DeleteFunc(slices.Clone(call.Func().Values), func(v *program.Value) bool { return v == call || !makes(v) })
	if verdict := call.Result(0); verdict != nil && (makes(call) || own.Has(verdict)) {
		candidates = slices.DeleteFunc(slices.Clone(verdict.Users()), func(v *program.Value) bool { return v.Op == ir.Box })
	}
	for _, v := range candidates {
		if slices.ContainsFunc(edges, func(e program.Edge) bool { return e.Other().Leads(v.Block) && !e.Leads(v.Block) }) {
			return v
		}
		// A failed lookup yields no addresses, and a loop over them refuses none.
		isLookup := k.PossibleRow(call, model.Resolve) != nil || k.hidesLookup(call) != nil
		if isLookup && c.Polarity == policy.Denies && call.Precedes(v) && v.Block.Loop() != call.Block.Loop() {
			return v
		}
	}
	// A failed check finds nothing to refuse.
	if verdict := call.Result(0); verdict != nil && verdict.Type.Kind == ir.Bool && makes(call) && k.meaning(verdict) == policy.Denies {
		return call
	}
	return nil
}

func (k *skipping) judge(call *program.Value, c *policy.Check) {
	skipped := k.skippedBy(call, c)
	if skipped == nil {
		return
	}
	a := afterFailure(k.Subject, call, func(v *program.Value) bool {
		return v.Func() == call.Func() && (v == skipped || k.Refusal(v.Block) != nil && !k.continues(v.Block) || k.isRetry(v, call))
	})
	at, how := k.letsThrough(a, skipped, c)
	if at != nil && !k.Strict && k.Row(at, nil, model.Direct) == nil && k.IsCheckedAtDial(c.Match.Value, call.Func()) {
		return
	}
	if k.judged[call] = true; at == nil {
		return
	}
	t := a.trace()
	if lookup := k.hidesLookup(call); lookup != nil {
		t = nil
		t.Add(lookup, "%s can fail", lookup.CalleeName())
		t.Add(call, "%s then returns no addresses", call.CalleeName())
	}
	t.Add(skipped, "this check is skipped")
	t.Add(at, "%s %s", call.Func(), how)
	if d := c.Decision.Func; d != call.Func() {
		t.At(d.Pos(), "%s is the decision", d)
	}
	k.found.add(&opening{
		call: call, lost: k.firstOnWay(skipped), trace: t, level: c.Decision.Level(),
		outcome: fmt.Sprintf("%s skips the check and %s", call.Func(), how),
		remedy:  refuseUnjudged,
	})
}

// firstOnWay returns a check that is known to be skipped and that the same request goes through, or else this one.
func (k *skipping) firstOnWay(skipped *program.Value) *program.Value {
	for _, o := range k.found {
		if o.lost.Func() == skipped.Func() && (o.lost.Precedes(skipped) || skipped.Precedes(o.lost)) {
			return o.lost
		}
	}
	return skipped
}

// isRetry reports whether v makes a check, or another attempt to fetch, only because the call has failed.
func (k *skipping) isRetry(v, failed *program.Value) bool {
	return (k.isCheck(v) || v.IsCall() && typestate.CanFail(v) && k.fetches(v)) && slices.ContainsFunc(failingEdges(failed), func(e program.Edge) bool { return e.Guards(v.Block) })
}

// continues reports whether a block lets an intercepted call go on, whatever its log line says.
func (k *skipping) continues(b *program.Block) bool {
	return slices.ContainsFunc(b.Values, func(v *program.Value) bool { return k.ReplyAt(v) != 0 && k.Passes(v) })
}

// letsThrough returns the instruction by which a function lets the request go on after the failure.
func (k *skipping) letsThrough(a *aftermath, skipped *program.Value, c *policy.Check) (at *program.Value, how string) {
	fn := a.call.Func()
	for _, v := range fn.Values {
		if a.ran[v] && k.Passes(v) && !k.isCheck(v) && k.isPassOf(v, a) && k.canWithhold(skipped, v) {
			return v, "lets the request through"
		}
	}
	if slices.ContainsFunc(fn.Values, func(v *program.Value) bool { return k.Passes(v) && !k.isCheck(v) && k.isPassOf(v, a) }) {
		return nil, ""
	}
	for _, ret := range a.returns {
		if k.allows(a, ret, skipped, c) {
			return ret, "returns the verdict that allows"
		}
	}
	return nil, ""
}

// canWithhold reports whether a request that is checked may be kept from a pass, other than by the failure of some
// other call. A supervisor that only helps some calls, and lets all go on, refuses nothing.
func (k *skipping) canWithhold(check, pass *program.Value) bool {
	if !check.Precedes(pass) {
		return true
	}
	return slices.ContainsFunc(pass.Block.AllControls(), func(e program.Edge) bool {
		if !check.Block.Reaches(e.From) || e.Other().Leads(pass.Block) {
			return false
		}
		cond := e.From.Condition()
		if cond.Op != ir.Binary || !cond.Args[0].Type.IsStatus() {
			return true
		}
		call, _ := cond.Args[0].Source()
		return !call.IsCall() || k.isCheck(call)
	})
}

// isPassOf leaves out a dial of what the failed call was to yield, which has nowhere to go.
func (k *skipping) isPassOf(v *program.Value, a *aftermath) bool {
	if k.Row(v, nil, model.Egress) == nil {
		return true
	}
	here := valueflow.Query{Derive: true, Visit: func(s *valueflow.Step) bool { return s.Frame == nil }}
	return !slices.ContainsFunc(v.Arguments(), func(arg *program.Value) bool {
		return k.Find(here, valueflow.Ref{Value: arg}, func(s *valueflow.Step) bool { return s.Site() == a.call }) != nil
	})
}

// allows reports whether a return says that the request may go on.
func (k *skipping) allows(a *aftermath, ret, skipped *program.Value, c *policy.Check) bool {
	fn := ret.Func()
	i, polarity := k.VerdictResult(fn)
	if i < 0 || k.Refusal(ret.Block) != nil {
		return false
	}
	if fn.Results[i].Kind == ir.Bool {
		polarity = k.meaningOf(fn, i, polarity)
	}
	return !slices.ContainsFunc(a.values(ret.Args[i]), func(v *program.Value) bool { return k.verdictOf(v, polarity) != policy.Allows })
}

// verdictOf returns what a constant means, or a literal whose fields are constants.
func (k *skipping) verdictOf(v *program.Value, polarity policy.Polarity) policy.Polarity {
	if v.Op == ir.Const && v.Type.Kind == ir.Struct {
		return policy.Unknown
	}
	if v.Op == ir.Load {
		v = v.Args[0]
	}
	if v.Op != ir.Alloc {
		return k.PolarityOf(v, polarity)
	}
	for _, w := range k.WritesTo(v) {
		if field := w.Path.LastField(); field != nil && w.Value != nil && w.Value.Op == ir.Const {
			if meaning := k.PolarityOf(w.Value, flagPolarity(field.Head)); meaning != policy.Unknown {
				return meaning
			}
		}
	}
	return policy.Unknown
}

func flagPolarity(field *program.Symbol) policy.Polarity {
	if field.Type == nil || field.Type.Kind != ir.Bool {
		return policy.Unknown
	}
	return policy.PolarityOfName(field.Base())
}

// meaningOf returns what it means for a result of fn to be true: as its callers take it, or else as it is named.
func (k *skipping) meaningOf(fn *program.Func, result int, named policy.Polarity) policy.Polarity {
	shown := policy.Unknown
	for _, call := range fn.Callers {
		switch meaning := k.meaning(call.Result(result)); {
		case meaning == policy.Unknown:
		case shown == -meaning:
			return policy.Unknown
		default:
			shown = meaning
		}
	}
	if shown == policy.Unknown {
		return named
	}
	return shown
}

// meaning returns what it means for the verdict that a condition holds.
func (k *skipping) meaning(condition *program.Value) policy.Polarity {
	if k.meanings == nil {
		k.meanings = map[*program.Value]policy.Polarity{}
		for _, c := range k.Conditions() {
			if c.Polarity != policy.Unknown && !c.Bypasses {
				k.meanings[c.Value] = c.Polarity
			}
		}
	}
	return k.meanings[condition]
}
