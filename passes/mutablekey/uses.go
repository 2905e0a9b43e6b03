package mutablekey

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/check"
	"github.com/policylint/policylint/internal/finding"
	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/words"
)

// A search goes back from the verdicts to the lookups and comparisons that have a say in them.
type search struct {
	*tracer
	rules    map[*program.Value]bool // the values through which decisions get at their rules
	subjects map[*program.Value]bool // the values that they judge
	reported map[cause]bool
}

// A cause is what one finding stands for: a table, or all that one name does to one decision.
type cause struct {
	kind       *kind
	field      *program.Symbol
	value      *program.Value
	name       string
	decision   *roles.Decision
	inDecision bool
}

func checkKeys(s *check.Subject) {
	x := &search{
		tracer:   newTracer(s),
		rules:    map[*program.Value]bool{},
		subjects: map[*program.Value]bool{},
		reported: map[cause]bool{},
	}
	for _, read := range s.Policy.Reads {
		x.rules[read.Value] = true
	}
	// A value is visited once in a walk, so each kind of start has a walk of its own.
	overrides, others, rules := starts{}, starts{}, starts{}
	for _, lever := range s.Levers() {
		x.steering[lever.Value.Func()] = true
		if lever.Bypasses || lever.Overrules {
			overrides.add(flow.Ref{Value: lever.Value}, lever.Decision)
		} else {
			others.add(flow.Ref{Value: lever.Value}, lever.Decision)
		}
	}
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			x.subjects[c.Subject.Value] = true
			others.add(c.Match.Ref, d)
			if c.Rules.Value != nil {
				rules.add(c.Rules, d)
			}
		}
	}
	x.walk(rules, selectsRules)
	x.walk(overrides, overridesVerdict)
	x.walk(others, decidesVerdict)
	x.checkKernelKeys()
}

type starts struct {
	refs      []flow.Ref
	decisions map[flow.Ref]*roles.Decision
}

func (s *starts) add(ref flow.Ref, d *roles.Decision) {
	if s.decisions == nil {
		s.decisions = map[flow.Ref]*roles.Decision{}
	}
	s.refs, s.decisions[ref] = append(s.refs, ref), d
}

// A use is what a key does to a decision.
type use string

const (
	selectsRules     use = "selects the rules of"
	overridesVerdict use = "can override the verdict of"
	decidesVerdict   use = "settles the verdict of"
)

func (x *search) walk(from starts, u use) {
	keyed := map[*flow.Step]bool{}
	x.Walk(flow.Query{Derive: true, Keys: true, Control: true, Heap: true, Ascend: true, Coarse: true, Radius: (len(from.refs) + 20) * radiusPerStart, Visit: func(s *flow.Step) bool {
		if keyed[s.From] && s.Via != flow.Same || !x.hasSay(s, u) {
			return false
		}
		if test, ok := x.TestAt(s.Ref); ok && !s.IsOutput() && s.Ascents <= 2*maxAscents {
			if key, o := x.mutableKey(s, test, u); o != nil {
				x.report(s, test, key, o, u, from.decisions[s.Start().Ref])
				keyed[s] = true
			}
			return true
		}
		o, stop := x.originAt(s)
		if o != nil && !o.kind.isNumber && !o.isGuess && x.actsDirectly(s, u, o) {
			x.report(x.placeOfDirectUse(s), roles.Test{}, s.Ref, o, u, from.decisions[s.Start().Ref])
		}
		// Rules that are read from a file are selected by its path.
		if row := x.Row(s.Site(), s.Frame, model.ReadFile, model.Open); row != nil && o == nil && u == selectsRules && !s.Distant && s.Turns == 0 && x.LeadsToDecision(flow.Outermost(s.Ref).Func()) {
			path := s.With(s.Site().Operand(row.Subject))
			if origins := x.trace(path).origins; len(origins) > 0 && !slices.ContainsFunc(x.Texts(path), procPath.MatchString) {
				x.report(s, roles.Test{}, path, origins[0], u, from.decisions[s.Start().Ref])
			}
		}
		return !stop
	}}, from.refs...)
}

// hasSay keeps the walk to what steers a verdict, and away from how the destination was obtained or the rules first built.
func (x *search) hasSay(s *flow.Step, u use) bool {
	v, call := s.Value, s.Site()
	switch {
	case s.Within && !roles.CarriesVerdict(s) && !x.rules[s.Value] && !(u == selectsRules && s.Write.Path.LastField() == nil):
		return false
	case s.Ascents > maxAscents && (s.Via != flow.Same || s.Write != nil):
		return false
	case s.Hops > maxHops, s.Turns > maxTurns, s.Via == flow.Decides && s.From.Path.LastField() != nil && s.Turns > 1, s.Via == flow.Decides && (!isChoice(s.From) || !x.Matters(s)):
		return false
	case s.Via == flow.Computed && !x.feeds(s, u), v.Type.IsError() && s.Frame != nil && s.Frame.Depth > maxErrorDepth && !s.IsOutput():
		return false
	case v.Type.IsError() && call.IsOpaque() && len(call.Targets()) == 0 && x.Row(call, nil, model.Lookup) == nil && !s.IsOutput():
		return false
	case call.IsCall() && (x.Passes(call) || slices.ContainsFunc(call.Callees(), func(fn *program.Func) bool { return x.DecisionOf(fn) != nil }) && !x.rules[v]):
		return false
	case s.Via == flow.Stored && (s.Write.Path.Has(flow.Elem) || s.Write.Path.Has(flow.Key) || !x.IsLive(s.Write.At) && !s.Write.At.Func().IsExported() || words.Constructing.Starts(s.Write.At.Func().Name())):
		return false
	case s.Turns > 0 && s.Path.Len() > 2 && s.Changed && s.Path.Has(flow.Elem):
		return false
	case !x.rules[v] && (x.subjects[v] || s.Path == nil && v.Type.Kind == ir.String && words.Destination.Ends(v.Name())):
		return false
	case s.Via == flow.Same || s.Via == flow.Stored:
		return true
	}
	top := flow.Outermost(s.Ref)
	return x.IsLive(top) || x.LeadsToDecision(top.Func()) && !top.Func().IsStart() || top.Func().IsExported() && s.Via == flow.Selects
}

const (
	// A verdict or a set of rules is kept in at most this many places on its way to the decision.
	maxHops = 2
	// A key that has a say lies at most this many branches and lookups from the verdict.
	maxTurns = 4
	// Further up than this, rules may still be looked up, but nothing else is about this request.
	maxAscents = 3
	// The walk goes nearest first, and a key that has a say lies within this many steps for each start.
	radiusPerStart = 300
	// An error from further down than this is a failure, not a verdict.
	maxErrorDepth = 1
)

// isChoice reports whether what branches choose at a step is a verdict, a key or a set of rules, and not some detail of parsing.
func isChoice(s *flow.Step) bool {
	t := s.Value.Type
	if t.Kind == ir.String || t.Kind == ir.Int {
		return t.Symbol != nil || s.From == nil || s.Via == flow.Selects || s.From.Via == flow.Selects || s.Via == flow.Computed && s.From.Value.Op == ir.Binary
	}
	return !s.Distant || t.Deref().Kind == ir.Bool || s.Via == flow.Stored
}

// feeds reports whether a computed value is a verdict, or goes to make the rules or a flag.
func (x *search) feeds(s *flow.Step, u use) bool {
	if roles.CarriesVerdict(s) {
		return true
	}
	if s.Distant || s.Value.Type.Kind == ir.Int {
		return false
	}
	if u == selectsRules {
		return x.rules[s.Value] || x.rules[s.From.Value] || s.From.IsOutput() || s.Value.Type.Kind == ir.String
	}
	_, isTest := x.TestAt(s.From.Ref)
	return !isTest && s.Value.Type.Kind == ir.String && s.From.Site().IsOpaque()
}

// mutableKey returns the operand of a test that is a mutable name, unless the test only asks whether it is there.
func (x *search) mutableKey(s *flow.Step, test roles.Test, u use) (flow.Ref, *origin) {
	if test.Table != nil {
		if elem := test.Table.Type.Elem; elem != nil && elem.In(model.File, model.Connection, model.Memory) {
			return flow.Ref{}, nil // a table of open handles holds no verdict
		}
		key := s.With(test.Key)
		origins := x.trace(key).origins
		// A search may as well go through the environment for a fixed word.
		if len(origins) == 0 && test.Key.Op == ir.Const && x.Row(s.Site(), nil, model.Search) != nil {
			key, origins = s.With(test.Table), x.trace(s.With(test.Table)).origins
		}
		if len(origins) == 0 || test.Table.Type.Kind == ir.String {
			return flow.Ref{}, nil
		}
		return key, origins[0]
	}
	var key flow.Ref
	var found []*origin
	ownPID, withArgument := false, false
	for i, side := range test.Sides {
		p := x.trace(s.With(side))
		if other := test.Sides[len(test.Sides)-1-i]; len(p.origins) == 0 && p.firstArgument != nil && words.FD.Ends(other.String()) {
			p.origins = []*origin{{Step: p.firstArgument, kind: keyFD}}
		}
		if p.isArgument || x.subjects[side] && x.subjects[x.Argument(s.With(side)).Value] && len(p.origins) > 0 && p.origins[0].kind == keyCwd {
			return flow.Ref{}, nil
		}
		withArgument = withArgument || len(p.origins) == 0 && p.firstArgument != nil
		if ownPID = ownPID || p.ownPID; len(p.origins) > 0 {
			if len(found) == 0 || found[0].Distant && !p.origins[0].Distant {
				key, found = s.With(side), append(p.origins[:1:1], found...)
			} else {
				found = append(found, p.origins[0])
			}
		}
	}
	switch {
	case len(found) == 0, found[0].kind == keyPID && ownPID:
		return flow.Ref{}, nil
	case len(found) == 1 && found[0].kind == keyPID && withArgument:
		return flow.Ref{}, nil // it asks whether the call names its own caller, and remembers nothing
	case len(found) > 1 && found[0].isClaimed != found[1].isClaimed && !found[1].Distant && u != overridesVerdict:
		return flow.Ref{}, nil // a claim is checked against the truth
	case isPresenceTest(s.Value, found[0].kind) && (found[0].kind.isNumber || !x.actsDirectly(s, u, found[0])):
		return flow.Ref{}, nil
	}
	return key, found[0]
}

// isPresenceTest reports whether a comparison only asks if a value is there or in range.
func isPresenceTest(test *program.Value, k *kind) bool {
	if test.Op != ir.Binary {
		return !k.isNumber && slices.ContainsFunc(test.Args, func(arg *program.Value) bool { return arg.Op == ir.Const && len(arg.Text()) <= 2 })
	}
	limit := test.Args[1]
	if test.Text() == "==" || test.Text() == "!=" {
		return limit.IsZero() || limit.Op == ir.Const && limit.Int() < 0
	}
	const stderr = 2 // a test for the standard streams singles descriptors out
	return limit.Op != ir.Const || k != keyFD || limit.Int() != stderr && limit.Int() != stderr+1
}

// actsDirectly reports whether the mere presence or content of the value at a step lets a request through or makes the rules.
func (x *search) actsDirectly(s *flow.Step, u use, o *origin) bool {
	// Nobody asks whether their own variable is set, while deciding, just to refuse if it is not.
	if u == decidesVerdict && !(o.isOwn && o.kind == keyEnv && s.Turns == 0) {
		return false
	}
	for _, step := range s.Chain()[1:] {
		test, ok := x.TestAt(step.Ref)
		if ok && (test.Table == nil || step.Value.Op != ir.Index || u != selectsRules && test.Key.Op != ir.Const) || step.Value.Type.IsError() {
			return false
		}
	}
	return !s.Passes(func(step *flow.Step) bool {
		return step.Via == flow.Selects || step.Via == flow.Decides && u == selectsRules && (step.Chosen == nil || x.refusesOneWay(step))
	})
}

// refusesOneWay reports whether one way out of a branch gives up, so that the branch chooses between no two sets of rules.
func (x *search) refusesOneWay(s *flow.Step) bool {
	return slices.ContainsFunc(s.Edge.From.Succs, func(b *program.Block) bool {
		last := b.Last()
		return last != nil && last.Op == ir.Return && len(last.Args) > 0 && (last.Args[0].IsZero() || len(last.Args) > 1 && !last.Args[len(last.Args)-1].IsZero() && last.Args[len(last.Args)-1].Type.IsError())
	})
}

func (x *search) placeOfDirectUse(s *flow.Step) *flow.Step {
	for _, step := range s.Chain() {
		if step.Via == flow.Decides {
			return step
		}
	}
	return s.Start()
}

// checkKernelKeys judges the keys of BPF maps that filter, where the kernel makes the decision.
func (x *search) checkKernelKeys() {
	for _, call := range x.Calls(model.Lookup, model.MapPut) {
		row := x.Row(call, nil, model.Lookup, model.MapPut)
		handle, key := call.Operand(row.Subject), call.Operand(row.Key)
		if key == nil || !handle.Type.IsLibrary() || x.Member(x.Holder(call.Symbol), "Put").Row(model.MapPut) == nil {
			continue
		}
		name, _, filters := x.FilterMap(flow.Ref{Value: handle})
		if !filters {
			continue
		}
		origins := x.trace(flow.Ref{Value: key}).origins
		if len(origins) == 0 {
			continue
		}
		o, table := origins[0], cause{kind: origins[0].kind}
		if last := x.PlaceOf(handle).Path.LastField(); last != nil && last.Head.Owner != nil {
			table.field = last.Head
		} else {
			table.name = name
		}
		if x.reported[table] {
			continue
		}
		x.reported[table] = true
		t := traceOrigin(o)
		t.Add(call, "it keys %s, which the kernel's filter reads", name)
		x.Report(call, finding.Finding{
			Rule:    o.kind.rule,
			Message: fmt.Sprintf("the BPF map %s is keyed by %s, and %s", name, o.describe(), o.kind.why),
			Trace:   t,
			Remedy:  remedyFor(o, true),
		})
	}
}
