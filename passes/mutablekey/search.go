package mutablekey

import (
	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
)

// A search goes back from the verdicts to the lookups and comparisons that steer them.
type search struct {
	*tracer
	subjects map[*program.Value]bool // the values that decisions judge
	reported map[cause]bool

	entryFields memo.Map[*program.Symbol, bool]
}

// A use is what a key does to a decision.
type use string

const (
	selectsRules     use = "selects the rules of"
	overridesVerdict use = "can override the verdict of"
	settlesVerdict   use = "settles the verdict of"
)

// A start is a value by which a key can have a use in a decision.
type start struct {
	valueflow.Ref
	use      use
	decision *policy.Decision
}

func checkKeys(s *check.Subject) {
	x := &search{tracer: newTracer(s), subjects: map[*program.Value]bool{}, reported: map[cause]bool{}}
	var starts []start
	for _, c := range s.Conditions() {
		u := settlesVerdict
		if c.Bypasses || c.Overrules {
			u = overridesVerdict
		}
		starts = append(starts, start{valueflow.Ref{Value: c.Value}, u, c.Decision})
	}
	for _, d := range s.Decisions {
		for _, c := range d.Checks {
			x.subjects[c.Subject.Value] = true
			starts = append(starts, start{c.Match.Ref, settlesVerdict, d}, start{c.Rules, selectsRules, d})
		}
	}
	// A cause is reported once, so certain decisions and the most direct uses go first.
	for _, level := range []evidence.Level{evidence.Certain, evidence.Doubtful} {
		for _, u := range []use{selectsRules, overridesVerdict, settlesVerdict} {
			x.searchFrom(starts, level, u)
		}
	}
	x.checkKernelKeys()
}

// stepsToKeys bounds the search. Only containers that all of a large program shares lead further.
const stepsToKeys = 60_000

// searchFrom judges all that influences those starts which have the level and the use.
func (x *search) searchFrom(starts []start, level evidence.Level, u use) {
	var refs []valueflow.Ref
	decisions := map[valueflow.Ref]*policy.Decision{}
	for _, from := range starts {
		if from.use == u && from.decision.Level() == level && decisions[from.Ref] == nil {
			refs, decisions[from.Ref] = append(refs, from.Ref), from.decision
		}
	}
	var steps []*valueflow.Step
	q := valueflow.Query{Derive: true, Keys: true, Control: true, Heap: true, Ascend: true, Limit: stepsToKeys, Admit: x.influences}
	q.Visit = func(s *valueflow.Step) bool {
		if s.From == nil && u == selectsRules {
			s.Mark = rules
		}
		if x.endsAt(s) {
			return false
		}
		x.Saw(check.Steering, s.With(s.Site()), "")
		steps = append(steps, s)
		return x.hasHistory(s)
	}
	x.Slice(q, refs...)

	keyed := map[*valueflow.Step]bool{}
	for _, s := range steps {
		// A key that only picks another mutable key is part of the same flaw.
		if s.Passes(func(on *valueflow.Step) bool { return keyed[on.From] && on.Via != valueflow.Same }) {
			continue
		}
		if k := x.keyAt(s, u); k != nil {
			keyed[s] = true
			x.report(k, u, decisions[s.Start().Ref])
		}
	}
}
