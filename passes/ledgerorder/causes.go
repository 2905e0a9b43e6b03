package ledgerorder

import (
	"maps"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// causes turns the flaws of installs into one finding for each cause.
type causes struct {
	*check.Subject
	flawed    []*flawed
	sound     map[*program.Value]bool // the calls and installs on the way to an install that has no flaw
	hasLedger bool                    // some grant of the program is recorded
}

// A flawed is an install with its flaw, and any others that have the same cause.
type flawed struct {
	*proof
	*flaw
	stack  []valueflow.Ref
	depth  int // of the reported instruction in stack
	strict bool
	others []*flawed
}

func (f *flawed) site() *program.Value { return f.stack[f.depth].Value }

func (f *flawed) confidence() finding.Confidence {
	if f.doubtful {
		return finding.ConfidenceLow
	}
	return f.proof.confidence()
}

// tier ranks the findings that are shown by default first. One of a later tier never moves or replaces one of an earlier.
func (f *flawed) tier() int {
	tier := int(f.confidence())
	if f.strict {
		tier += 2
	}
	return tier
}

func (c *causes) add(p *proof, f *flaw) {
	stack, strict := valueflow.Stack(p.install.At), p.isStrictOnly
	if !strict && len(p.records) > 0 {
		c.hasLedger = true
	}
	if f == nil {
		for _, ref := range stack {
			c.sound[ref.Value] = c.sound[ref.Value] || !strict
		}
		return
	}
	if isLeftToCallers(p, f) {
		if !c.Strict || f.rule == "swap-race" {
			return
		}
		strict = true
	}
	c.flawed = append(c.flawed, &flawed{proof: p, flaw: f, stack: stack, depth: place(p, f), strict: strict})
}

func (c *causes) report() {
	// An API that is reported in place comes before its callers, which then need not be.
	rank := func(f *flawed) int {
		if f.entry.IsForImporters() {
			return 2 * f.tier()
		}
		return 2*f.tier() + 1
	}
	slices.SortStableFunc(c.flawed, func(a, b *flawed) int { return rank(a) - rank(b) })
	var reported []*flawed
	byFunc, byInstall := map[*program.Func][]*flawed{}, map[*program.Value][]*flawed{}
	for _, f := range c.flawed {
		fn, at := f.site().Func(), f.install.At.Value
		if c.joinByInstall(f, byInstall[at]) {
			continue
		}
		if i := slices.IndexFunc(byFunc[fn], f.isPartOf); i >= 0 {
			byFunc[fn][i].absorb(f)
			byInstall[at] = append(byInstall[at], f)
			continue
		}
		reported, byFunc[fn], byInstall[at] = append(reported, f), append(byFunc[fn], f), append(byInstall[at], f)
	}
	for _, f := range reported {
		c.Report(f.site(), c.findingOf(f))
	}
}

func (f *flawed) absorb(other *flawed) {
	if other.tier() == f.tier() {
		f.others = append(f.others, other)
	}
}

// joinByInstall reports whether one of the findings on the same instruction covers f.
func (c *causes) joinByInstall(f *flawed, earlier []*flawed) bool {
	for _, e := range earlier {
		if e.answersFor(f) {
			return true
		}
		if e.tier() < f.tier() && f.answersFor(e) {
			return true
		}
		if depth, ok := c.faultyHelper(e, f); ok {
			if e.tier() == f.tier() {
				e.depth = max(e.depth, depth)
			}
			return true
		}
	}
	return false
}

// answersFor reports whether f is in an exported function that records nothing, and the call stack of other passes through that function.
func (f *flawed) answersFor(other *flawed) bool {
	if f.record != nil || !f.entry.IsForImporters() {
		return false
	}
	return slices.ContainsFunc(other.stack[1:], func(ref valueflow.Ref) bool { return ref.Value.Func() == f.entry.Func })
}

// faultyHelper returns the index in a's stack at which the stacks of a and b meet. It succeeds if two functions
// have the same flaw because they call a helper that installs the same data, and no caller of that helper is sound.
func (c *causes) faultyHelper(a, b *flawed) (depth int, ok bool) {
	if a.rule != b.rule || a.site().Func() == b.site().Func() {
		return 0, false
	}
	i, j := len(a.stack)-1, len(b.stack)-1
	for i > 0 && j > 0 && a.stack[i-1].Value == b.stack[j-1].Value {
		i, j = i-1, j-1
	}
	// A decision that remembers its own answers is the cause itself, whatever data its callers pass.
	decides := slices.ContainsFunc(a.stack[i:], func(ref valueflow.Ref) bool { return c.DecisionOf(ref.Value.Func()) != nil })
	if !decides && !sameSources(a.install.Grant, b.install.Grant) {
		return 0, false
	}
	i = firstWithPos(a.stack, i)
	return i, !c.sound[a.stack[i].Value]
}

// sameSources reports whether two grants come from the very same instructions.
func sameSources(a, b *install.Content) bool {
	sites := func(c *install.Content) map[*program.Value]bool {
		leaves := c.Inputs
		if len(leaves) == 0 {
			leaves = c.Constants
		}
		set := map[*program.Value]bool{}
		for _, leaf := range leaves {
			set[leaf.Site()] = true
		}
		return set
	}
	return maps.Equal(sites(a), sites(b))
}

// isPartOf reports whether f has the cause of an earlier finding in the same function: it installs the same grant, or is another store of one reload.
func (f *flawed) isPartOf(earlier *flawed) bool {
	x, y := earlier.site(), f.site()
	if x == y {
		return true
	}
	if f.rule != earlier.rule {
		return false
	}
	inOneAPI := f.entry.IsForImporters() && f.entry == earlier.entry
	if !areOnOnePath(x, y) && !inOneAPI {
		return false
	}
	grantsSame := func(o *flawed) bool { return sameGrant(o.install, f.install) }
	return grantsSame(earlier) || slices.ContainsFunc(earlier.others, grantsSame)
}

// areOnOnePath reports whether one of two instructions of a function can follow the other.
func areOnOnePath(a, b *program.Value) bool { return a.Precedes(b) || b.Precedes(a) }

func sameGrant(a, b *install.Install) bool {
	if a.Grant.Shares(b.Grant) {
		return true
	}
	if isReload(a) && isReload(b) {
		return true
	}
	if len(a.Grant.Inputs) == 0 || len(b.Grant.Inputs) == 0 {
		if a.Kernel || b.Kernel {
			return true
		}
		return !a.Extends || !b.Extends
	}
	if !isReload(a) && !isReload(b) && !a.Grant.IsFromFile() {
		return false
	}
	// The parts of one document are one reload.
	return slices.ContainsFunc(a.Grant.Inputs, func(x *valueflow.Step) bool {
		return slices.ContainsFunc(b.Grant.Inputs, func(y *valueflow.Step) bool { return x.Site() == y.Site() })
	})
}

// isReload reports whether an install sets rules or settings anew, and does not add to them.
func isReload(in *install.Install) bool {
	if !in.Extends {
		return true
	}
	return in.Kernel && in.Replaces
}

func (c *causes) findingOf(f *flawed) finding.Finding {
	calls := f.install.At.Frame.Calls()
	var t check.Trace
	t.At(f.entry.Pos(), "%s can run while a tool does: %s", f.entry.Func, f.entry.Evidence)
	t.Calls(calls[:f.depth])
	t = append(t, f.before...)
	t.Calls(calls[f.depth:])
	t.Add(f.install.At.Value, "%s", f.change())
	shown := map[*program.Value]bool{f.install.At.Value: true}
	for _, other := range f.others {
		if at := other.install.At.Value; !shown[at] && len(t) < longTrace {
			shown[at] = true
			t.Add(at, "for the same cause, %s", other.change())
		}
	}
	found := finding.Finding{Rule: f.rule, Message: f.message, Trace: append(t, f.after...), Remedy: f.remedy, Confidence: f.confidence()}
	if f.rule == "ledger-missing" && !c.knowsLedger(f) {
		found.Severity = finding.SeverityLow
	}
	return found
}

// longTrace is the length at which a trace lists no further installs of the same cause.
const longTrace = 8

// knowsLedger reports whether the program records some grant, or a package on the way to the install keeps records.
func (c *causes) knowsLedger(f *flawed) bool {
	return c.hasLedger || slices.ContainsFunc(f.stack, func(ref valueflow.Ref) bool { return c.Ledgers.HasLedger(ref.Value.Func().Pkg) })
}
