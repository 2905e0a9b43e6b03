package why

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/finding"
)

// maxGuesses bounds the guesses for one role, each of which may cost a run.
const maxGuesses = 3

var conditions = map[string]string{
	"decision": "allows or refuses what a tool asks for",
	"policy":   "holds rules that confine a tool",
	"entry":    "can run while a tool does",
	"tool":     "runs or starts code that is confined",
	"resume":   "releases a paused tool",
	"install":  "may widen what is enforced",
}

func (x *explainer) suppose(role string, s *program.Symbol) {
	d := Declaration{role, declared.SymbolOf(s), s.Pos, conditions[role]}
	same := slices.DeleteFunc(slices.Clone(x.guesses), func(g Declaration) bool { return g.Role != role })
	if d.Symbol != "" && len(same) < maxGuesses && !slices.Contains(same, d) {
		x.guesses = append(x.guesses, d)
	}
}

// guess lists the declarations that may be missing.
func (x *explainer) guess() {
	x.guessFromTraces()
	x.guessFromLead()
	x.favoured = len(x.guesses)
	x.guessDecisions()
	for _, h := range x.holders {
		x.suppose("policy", h.field)
	}
	for _, cell := range slices.Concat(x.written, cellsRead(x.focus)) {
		if c := x.Policy.Cell(cell); c == nil || c.Level() < evidence.Certain {
			x.suppose("policy", cell)
		}
	}
	if x.fn == nil {
		return
	}
	if !x.has("live", certain) {
		x.suppose("entry", x.outermostCaller().Symbol)
	}
	for _, fn := range x.narrowing {
		x.suppose("install", fn.Symbol)
	}
	x.guessWriter()
	for _, child := range slices.Concat(x.Children, x.Helpers) {
		if child.Level() < evidence.Certain && (x.holds(child.Start.Func()) || x.has("file", yes)) {
			x.suppose("tool", child.Start.Func().Outermost().Symbol)
		}
	}
	for _, v := range x.focus {
		if isOutOfSight(v) && len(v.Arguments()) > 0 {
			x.suppose("tool", x.Holder(v.Symbol))
		}
	}
	if call := x.unseenCall(); call != nil {
		x.suppose("resume", call.Symbol)
	}
}

// guessFromLead supposes what the likeliest lead says is missing.
func (x *explainer) guessFromLead() {
	if x.fn == nil || len(x.Leads) == 0 || len(x.doubted) > 0 {
		return
	}
	first := max(slices.IndexFunc(x.Leads, func(l Lead) bool { return l.Rules != nil }), 0)
	switch rules := x.Leads[first].Rules; {
	case slices.Contains(rules, "policy-file"):
		for _, field := range x.settingsDecoded() {
			x.suppose("policy", field)
		}
	case slices.Equal(rules, ledgerRules):
		x.guessWriter()
	case x.hasLooseKey():
		x.suppose("decision", x.fn.Symbol)
	}
}

// guessWriter supposes that a live write to policy, which is not seen to be an install, is one.
func (x *explainer) guessWriter() {
	if fn := x.unjudgedWriter(); fn != nil && !x.has("live", no) {
		x.suppose("install", fn.Symbol)
	}
}

// guessFromTraces supposes the doubtful roles on which a finding of low confidence rests, however far they are from the place.
func (x *explainer) guessFromTraces() {
	for _, f := range x.doubted {
		passes := func(fn *program.Func) bool {
			return slices.ContainsFunc(f.Trace, func(s finding.Step) bool { return s.Pos.Package == fn.Pkg.Path && s.Function == fn.String() })
		}
		for _, d := range x.Decisions {
			decides := passes(d.Func) || slices.ContainsFunc(d.Checks, func(c *policy.Check) bool { return passes(c.Site().Func()) })
			if decides && d.Level() < evidence.Certain {
				x.suppose("decision", d.Func.Outermost().Symbol)
			}
		}
		for _, b := range x.Boundaries {
			if b.Level() < evidence.Certain && b.At.Op == ir.Invoke && passes(b.At.Func()) {
				x.suppose("tool", x.Holder(b.At.Symbol))
			}
		}
	}
}

// guessDecisions prefers what has just missed the role: at the place, among the readers of what it uses or gives a tool, below it and above it.
func (x *explainer) guessDecisions() {
	// If the place leads to rules that are known, so is their decision. A wrong guess
	// at a function that runs the tools would make policy of everything, and take minutes.
	var near, below, above []*program.Func
	if x.fn != nil && len(x.holders) == 0 {
		near, below = []*program.Func{x.fn}, functionsOf(x.below)
		above = slices.DeleteFunc(x.ascend(), x.toolSites().ReachedBy)
	}
	cells := slices.Concat(x.written, x.cellsHandedOver(), cellsRead(x.focus))
	if x.has("file", yes) {
		cells = append(cells, cellsRead(x.fn.Values)...) // where it keeps the file, or what that holds
	}
	for _, cell := range cells[:min(len(cells), maxGuesses)] {
		near = append(near, x.users(cell)...)
	}
	for _, d := range x.candidatesIn(slices.Concat(near, below, above)) {
		if d.Level() < evidence.Certain || !x.isConfined {
			x.suppose("decision", d.Func.Outermost().Symbol)
		}
	}
	for _, fn := range slices.Concat(near, above) {
		if result, _ := x.VerdictResult(fn); result >= 0 && x.DecisionOf(fn) == nil && !x.writesAny(fn) {
			x.suppose("decision", fn.Outermost().Symbol)
		}
	}
}

// toolSites returns the places where a tool is called or started.
func (x *explainer) toolSites() *program.Sites {
	sites := slices.Clone(x.GuestCalls)
	for _, b := range x.Boundaries {
		sites = append(sites, b.At)
	}
	for _, child := range x.Children {
		sites = append(sites, child.Start)
	}
	return program.NewSites(sites...)
}

// writesAny reports whether fn itself writes one of the cells that the place writes.
func (x *explainer) writesAny(fn *program.Func) bool {
	for _, cell := range x.written {
		for _, w := range x.WritesOf(cell) {
			if w.At.Func() == fn && !w.IsLocal() {
				return true
			}
		}
	}
	return false
}

// outermostCaller goes up from the place for as long as there is one caller, short of start-up.
func (x *explainer) outermostCaller() *program.Func {
	fn := x.fn
	for seen := map[*program.Func]bool{}; !seen[fn] && len(fn.Callers) == 1; {
		seen[fn] = true
		if caller := fn.Callers[0].Func().Outermost(); !x.RunsAtStart(caller) && caller.Pos().Line != 0 {
			fn = caller
		}
	}
	return fn
}
