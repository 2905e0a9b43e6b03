package mutablekey

import (
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/words"
)

const (
	// A verdict or a set of rules is kept in at most this many places on its way to the decision.
	maxHops = 2
	// A key that has a say lies at most this many branches and lookups from the verdict.
	maxTurns = 4
	// Further up than this, rules may still be looked up, but nothing else is about this request.
	maxAscents = 3
	// The walk goes nearest first, and a key that has a say lies within this many steps for each start.
	// A walk with few starts has little to share, and so gets some to spare.
	radiusPerStart, spareStarts = 300, 20
	// An error from further down than this is a failure, not a verdict.
	maxErrorDepth = 1
)

// hasSay keeps the walk to what steers a verdict, and away from how the destination was obtained or the rules first built.
func (x *search) hasSay(s *valueflow.Step, u use) bool {
	if isTooFar(s) || !x.steers(s, u) || x.endsAt(s) {
		return false
	}
	if s.Via == valueflow.Same || s.Via == valueflow.Stored {
		return true
	}
	top := valueflow.Outermost(s.Ref)
	fn := top.Func()
	return x.IsLive(top) || x.LeadsToDecision(fn) && !fn.IsStart() || fn.IsExported() && s.Via == valueflow.Selects
}

func isTooFar(s *valueflow.Step) bool {
	switch {
	case s.Hops > maxHops, s.Turns > maxTurns:
		return true
	case s.Ascents > maxAscents && (s.Via != valueflow.Same || s.Write != nil):
		return true
	case s.IsFailure() && s.Frame != nil && s.Frame.Depth > maxErrorDepth:
		return true
	}
	// It is some detail of an entry, behind a branch or a key.
	return s.Turns > 0 && s.Changed && s.Path.Len() > 2 && s.Path.Has(program.Elem)
}

// steers judges the way by which a step feeds the one that it was reached from.
func (x *search) steers(s *valueflow.Step, u use) bool {
	if s.Within && !policy.CarriesVerdict(s) && !x.rules[s.Value] && (u != selectsRules || s.IsFieldStore()) {
		return false
	}
	switch s.Via {
	case valueflow.Decides:
		choosesDetail := s.Turns > 1 && s.From.Path.LastField() != nil
		return !choosesDetail && isChoice(s.From) && x.Matters(s)
	case valueflow.Computed:
		return x.feeds(s, u)
	case valueflow.Stored:
		fn := s.Write.At.Func()
		isEntry := s.Write.Path.Has(program.Elem) || s.Write.Path.Has(program.Key)
		return !isEntry && (x.IsLive(s.Write.At) || fn.IsExported()) && !words.Constructing.Starts(fn.Name())
	}
	return true
}

// endsAt reports whether a step is a library's failure, a connection, another decision's verdict or the destination.
func (x *search) endsAt(s *valueflow.Step) bool {
	v, call := s.Value, s.Site()
	switch {
	case s.IsFailure() && call.IsOpaque() && len(call.Targets()) == 0 && x.Row(call, nil, model.Lookup) == nil:
		return true
	case call.IsCall() && x.Passes(call):
		return true
	case x.rules[v]:
		return false
	}
	return x.CallsDecision(call) || x.subjects[v] || s.Path == nil && v.Type.Kind == ir.String && words.Destination.Ends(v.Name())
}

// isChoice reports whether what branches choose at a step is a verdict, a key or a set of rules, and not some detail of parsing.
func isChoice(s *valueflow.Step) bool {
	t := s.Value.Type
	if t.Kind == ir.String || t.Kind == ir.Int {
		return t.Symbol != nil || s.From == nil || s.Via == valueflow.Selects || s.From.Via == valueflow.Selects || s.Via == valueflow.Computed && s.From.Value.Op == ir.Binary
	}
	return !s.Distant || t.Deref().Kind == ir.Bool || s.Via == valueflow.Stored
}

// feeds reports whether a computed value is a verdict, or goes to make the rules or a flag.
func (x *search) feeds(s *valueflow.Step, u use) bool {
	if policy.CarriesVerdict(s) {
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
