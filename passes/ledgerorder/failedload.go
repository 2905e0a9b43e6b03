package ledgerorder

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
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
	waiving                    // nothing is refused, since an empty allow list allows all
)

// A loadChecker holds the calls whose results become rules, and whose failure is not simply returned.
type loadChecker struct {
	*check.Subject
	reading *program.Sites // the calls that read or decode a document
	serving *program.Sites // those that take requests, or run a tool
	checks  map[valueflow.Ref]*policy.Check
	loads   []*load
	byCall  map[*program.Value]*load
	holders []*holder
	held    map[valueflow.Ref]*holder
	waived  memo.Map[*policy.Cell, bool]
	found   failOpens
}

// A holder is a pointer through which rules are read.
type holder struct {
	valueflow.Ref
	marks uint8
	check *policy.Check
}

// A load is one of those calls.
type load struct {
	call  *program.Value
	marks uint8           // of all the rules that it yields
	check *policy.Check   // one that reads them, by preference to deny
	flow  *valueflow.Step // from the call to that check, if it is known
}

// stepsToLoads bounds the search from the rules back to the calls that load them.
const stepsToLoads = 60_000

// checkFailedLoads finds deny rules, or a whole check, that are left out because they have failed to load or to compile.
//
//	_, block, err := net.ParseCIDR(text)
//	if err != nil { continue }
//	denied = append(denied, block)
func checkFailedLoads(s *check.Subject) {
	l := &loadChecker{Subject: s, checks: map[valueflow.Ref]*policy.Check{}, byCall: map[*program.Value]*load{}, held: map[valueflow.Ref]*holder{}}
	defer l.found.report(s) // even if the budget runs out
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
	l.reading = program.NewSites(s.Calls(model.ReadFile, model.Open, model.Decode, model.Restore)...)
	l.serving = program.NewSites(s.Calls(model.Exec, model.Dispatch, model.RunGuest)...)
	s.Slice(valueflow.Query{Derive: true, Heap: true, Ascend: true, Limit: stepsToLoads, Admit: l.admit, Visit: l.visit}, rules...)
	l.findObjects()
	slices.SortStableFunc(l.loads, func(a, b *load) int { return a.call.Pos().Compare(b.call.Pos()) })
	for _, load := range l.loads {
		l.judge(load)
	}
	l.checkSkippedRules()
	l.checkUnbuiltChecks()
}

func (l *loadChecker) add(call *program.Value, mark uint8, c *policy.Check, flow *valueflow.Step) {
	found := l.byCall[call]
	if found == nil {
		found = &load{call: call, check: c, flow: flow}
		l.loads, l.byCall[call] = append(l.loads, found), found
	}
	if mark&^found.marks&(denying|waiving) != 0 {
		found.check, found.flow = c, flow
	}
	found.marks |= mark
}

// findObjects adds the calls that return an object with rules in it. The slice from the rules misses those
// once the object has been through memory, so this one follows the pointers through which the rules are read.
func (l *loadChecker) findObjects() {
	var starts []valueflow.Ref
	for _, h := range l.holders {
		starts = append(starts, h.Ref)
	}
	l.Slice(valueflow.Query{Heap: true, Ascend: true, Limit: stepsToLoads, Visit: func(s *valueflow.Step) bool {
		h := l.held[s.Start().Ref]
		if s.From == nil {
			s.Mark = h.marks
		}
		call := s.Site()
		if s.Path != nil || !call.IsCall() {
			return true
		}
		if l.reads(call) && maySwallow(call) && !l.IsGuessed(s) {
			l.add(call, s.Mark, h.check, nil)
		}
		return true
	}}, starts...)
}

// noteHolder keeps the pointer from which a step selects a field.
func (l *loadChecker) noteHolder(s *valueflow.Step) {
	base := s.Arg(0)
	if v := base.Value; v.Type.Kind != ir.Pointer || v.Op == ir.Alloc || v.Mode&ir.Address != 0 {
		return
	}
	h := l.held[base]
	if h == nil {
		h = &holder{Ref: base}
		l.holders, l.held[base] = append(l.holders, h), h
	}
	if h.check == nil || s.Mark&^h.marks&(denying|waiving) != 0 {
		h.check = l.checks[s.Start().Ref]
	}
	h.marks |= s.Mark
}

// admit follows the rules and the texts that they are made from. A field on the way that is named for denying or allowing says which they do.
func (l *loadChecker) admit(s *valueflow.Step) bool {
	t := s.Value.Type
	if s.IsFailure() || t.IsContext() || t.In(model.Request, model.Connection) {
		return false
	}
	if s.Via == valueflow.Computed && !s.IsOutput() && !mayHoldUnparsedRules(t) {
		return false
	}
	switch v := s.Value; {
	case !v.IsOwnField(), v.Type.Kind == ir.Bool, s.Mark == waiving:
	case l.isWaivedIfEmpty(l.Policy.Cell(v.Symbol)):
		s.Mark = waiving
	default:
		s.Mark = markOf(policy.PolarityOfName(v.Symbol.Base()), s.Mark)
	}
	return true
}

func (l *loadChecker) isWaivedIfEmpty(cell *policy.Cell) bool {
	if cell == nil || cell.Polarity != policy.Allows || cell.Holder {
		return false
	}
	return l.waived.Get(cell, func() bool { return l.Installer.AllowsAllIfEmpty(cell) })
}

// mayHoldUnparsedRules reports whether t can hold rules that have yet to be parsed.
func mayHoldUnparsedRules(t *program.Type) bool {
	if t.Kind == ir.Slice && t.Elem.Kind == ir.Int {
		return true
	}
	return t.Innermost().Kind == ir.String || t.Source() == model.Destination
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

func (l *loadChecker) visit(s *valueflow.Step) bool {
	if s.From == nil {
		s.Mark = markOf(l.checks[s.Ref].Polarity, 0)
	}
	if s.Value.IsOwnField() {
		l.noteHolder(s)
	}
	call := s.Site()
	if !call.IsCall() {
		return true
	}
	if yieldsRules := l.reads(call) || compiles(s); yieldsRules && maySwallow(call) {
		l.add(call, s.Mark, l.checks[s.Start().Ref], s)
	} else if s.Frame == nil && l.reading.ReachedBy(call.Func()) {
		l.addCallers(call.Func(), s, map[*program.Func]bool{})
	}
	return l.Row(call, nil, model.ReadFile, model.Open, model.Restore, model.Egress, model.Resolve) == nil
}

// addCallers adds the calls of a function that stores the rules itself, and returns only an error.
// It skips a function that also serves, since nothing is served if that fails, and one that fills an argument of any type.
func (l *loadChecker) addCallers(fn *program.Func, flow *valueflow.Step, seen map[*program.Func]bool) {
	isAnything := func(p *program.Value) bool {
		return p.Type.IsAny() || p.Type.Kind == ir.TypeParam
	}
	if seen[fn] || !fn.ReturnsStatus() || !returnsOnlyStatus(fn) {
		return
	}
	if l.serving.ReachedBy(fn) || slices.ContainsFunc(fn.Params, isAnything) {
		return
	}
	seen[fn] = true
	for _, call := range fn.Callers {
		switch {
		case call.IsOpaque(), call.Mode&(ir.Go|ir.Defer) != 0, l.IsLive(call):
		case maySwallow(call) && !isReturned(call):
			l.add(call, flow.Mark, l.checks[flow.Start().Ref], flow)
		default:
			l.addCallers(call.Func(), flow, seen)
		}
	}
}

// reads reports whether a call may read or decode a document.
func (l *loadChecker) reads(call *program.Value) bool {
	return l.reading.RunBy(call)
}

// compiles reports whether a step is a call that turns one text into the very rule that is checked.
func compiles(s *valueflow.Step) bool {
	if s.Changed || s.Value.Type.Kind == ir.String {
		return false
	}
	return slices.ContainsFunc(s.Site().Arguments(), func(arg *program.Value) bool { return arg.Type.Kind == ir.String })
}
