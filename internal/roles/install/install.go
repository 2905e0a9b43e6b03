// Package install finds the changes to what is enforced, and tells those that may widen it.
//
// A write is an install if points-to says that it may change memory that a decision reads, and its
// object was not made on the way. A kernel call is one if a model says so. Each is judged in the
// call stack by which one entry point reaches it, since one callee often serves set-up as well.
//
// A change is assumed to widen unless it is shown to narrow, to cache a verdict or to be set-up, so
// widening is overapproximated. Installs that lie more than maxWay calls from an entry point are missed.
package install

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
)

// An Install is a change to what is enforced, as one entry point reaches it.
type Install struct {
	At     valueflow.Ref
	Target string // what is changed, in the user's words
	Verb   string // how: "adds to", "replaces"
	Level  evidence.Level

	Cell    *policy.Cell  // nil if the kernel enforces it, or the policy is a bare map
	Memory  valueflow.Ref // the object or container that is written
	Written pointsto.Set  // the policy in it that may change

	Keys  []valueflow.Ref // what selects the entry that is changed
	Data  []valueflow.Ref
	Grant *Content // of Keys and Data

	Kernel   bool
	Widens   bool
	Replaces bool // it drops whatever was there
	Extends  bool // it adds entries to the rules, in place or in a copy
	Atomic   bool // it is a compare-and-swap
	Stacks   bool // it stacks a seccomp or Landlock filter
	Resolves bool // it admits the addresses of a name that is already allowed

	origin *valueflow.Step // of Memory
	handle valueflow.Ref   // the kernel object
	rule   rule            // for a firewall
	lifts  bool            // it takes rules out of the kernel
	builds bool            // it also makes the table or chain for its rules
}

// A Finder finds the installs of a program.
type Finder struct {
	*valueflow.Graph
	enforcement *policy.Enforcement
	policy      *policy.Policy
	tools       *tool.Tools
	live        *live.Liveness
	declared    declared.Roles

	// These are worked out on first use.
	candidates, queueing      *program.Sites
	attaching, ending         *program.Sites
	installing                *program.Sites // the candidates, but for a firewall the places that spell a rule which may widen
	certain                   *program.Sites // those of installing that may be certain
	spelling, onWayToFirewall map[*program.Value]bool
	holders                   map[*pointsto.Location]*pointsto.Location
	contents                  memo.Map[valueflow.Ref, *Content]
	standing, oldRules        memo.Map[valueflow.Ref, bool]
	syntaxes                  memo.Map[valueflow.Ref, syntax]
	filterMaps                memo.Map[valueflow.Ref, filterMap]
	besides                   memo.Map[*program.Func, evidence.Level]
	queues                    memo.Map[*program.Value, *program.Sites] // each call that queues a rule, alone
	attachments               memo.Value[[]*program.Value]
	addedRules                []rule
}

// NewFinder returns a finder that has yet to look at the program.
func NewFinder(g *valueflow.Graph, d declared.Roles, tools *tool.Tools, l *live.Liveness, e *policy.Enforcement) *Finder {
	return &Finder{Graph: g, enforcement: e, policy: e.Policy, tools: tools, live: l, declared: d}
}

// MayInstall reports whether fn may run an install.
func (r *Finder) MayInstall(fn *program.Func) bool {
	r.findCandidates()
	return r.installing.ReachedBy(fn)
}

// findCandidates finds the instructions that may be installs in some call stack.
func (r *Finder) findCandidates() {
	if r.candidates != nil {
		return
	}
	found := slices.Concat(r.KernelCalls(), r.policyWrites())
	for v := range r.Values() {
		if r.declared.GivesCall("install", v) {
			found = append(found, v)
		}
	}
	found = slices.DeleteFunc(found, func(v *program.Value) bool {
		return r.declared.Withdraws("install", v.Func().Outermost().Symbol)
	})
	r.queueing = program.NewSites(r.Calls(queueEffects...)...)
	r.attaching = program.NewSites(r.Calls(model.Attach)...)
	r.ending = program.NewSites(r.Calls(model.Kill, model.Reap)...)
	r.spelling, r.onWayToFirewall = map[*program.Value]bool{}, map[*program.Value]bool{}
	var installing []*program.Value
	for _, v := range found {
		if isSpelledByCallers(v) {
			installing = append(installing, r.spellersOf(v)...)
		} else {
			installing = append(installing, v)
		}
	}
	r.installing, r.candidates = program.NewSites(installing...), program.NewSites(found...)
	r.certain = program.NewSites(slices.DeleteFunc(slices.Clone(installing), r.changesOnlyDoubtful)...)
}

// A run is one entry point, with the calls that it makes on the way to its installs.
type run struct {
	*Finder
	entry    *live.Entry
	calls    []valueflow.Ref
	batching []valueflow.Ref // those that queue or commit changes to a firewall

	started   memo.Map[valueflow.Ref, map[*program.Value]bool] // the sources of each start of a tool
	published memo.Map[*Install, []*valueflow.Step]            // the origins of what each stores
}

// InstallsOf returns every change that entry may make to what is enforced. Those for
// a tool that has yet to start, or has ended, do not widen.
func (r *Finder) InstallsOf(entry *live.Entry) (installs []*Install) {
	if !r.MayInstall(entry.Func) {
		return nil
	}
	x := &run{Finder: r, entry: entry}
	var sites []valueflow.Ref
	longest := max(maxWay, r.certain.Distance(entry.Func)) // the shortest way is always followed
	if x.isDoubtful() {
		longest = maxDoubtfulWay
	}
	enters := func(f *program.Frame) bool {
		if live.IsUnlikely(f) {
			return false
		}
		depth := f.Caller.Len() + 1
		if r.certain.Within(f.Callee, longest-depth) || r.installing.Within(f.Callee, maxDoubtfulWay-depth) {
			return true
		}
		if r.queueing.Within(f.Callee, longest-depth+1) {
			return true
		}
		return r.onWayToFirewall[f.Call] && r.candidates.ReachedBy(f.Callee)
	}
	r.live.Descend(entry, enters, func(ref valueflow.Ref) {
		if r.mayBeInstall(ref) {
			sites = append(sites, ref)
		}
		if ref.Value.IsOpaque() {
			x.calls = append(x.calls, ref)
		}
		if r.queuesOrCommits(ref) {
			x.batching = append(x.batching, ref)
		}
	})
	x.batching = live.WithoutDetours(x.batching, writeOf)
	for _, site := range live.WithoutDetours(sites, writeOf) {
		if in := x.installAt(site); in != nil {
			installs = append(installs, in)
		}
	}
	for _, in := range installs {
		in.Widens = in.Widens && !x.isSetUp(in, installs)
	}
	dropRebuilt(installs)
	dropMirrored(installs)
	joinRefresh(installs)
	return installs
}

// mayBeInstall reports whether an instruction is a candidate. A firewall call is one only in the stacks that spell a rule of interest.
func (r *Finder) mayBeInstall(at valueflow.Ref) bool {
	if !r.candidates.Has(at.Value) {
		return false
	}
	return !isSpelledByCallers(at.Value) || r.isSpelled(at)
}

// writeOf returns the key by which like call stacks to a write are merged. Those to a firewall command stay apart, since its callers spell the rule.
func writeOf(site valueflow.Ref) valueflow.Ref {
	if isSpelledByCallers(site.Value) {
		return site
	}
	return valueflow.Ref{Value: site.Value}
}

func (r *run) installAt(at valueflow.Ref) *Install {
	isDeclared := func(call *program.Value) bool { return r.declared.GivesCall("install", call) }
	var in *Install
	switch {
	case isDeclared(at.Value):
		in = &Install{At: at, Target: at.Value.CalleeName(), Verb: "calls", Kernel: true, Widens: true, Level: evidence.Certain}
		in.Data = at.WithEach(at.Value.Arguments())
	case len(r.declared) > 0 && slices.ContainsFunc(at.Frame.Calls(), isDeclared):
		return nil
	case r.Row(at.Value, at.Frame, kernelEffects...) != nil:
		in = r.kernelInstall(at)
	default:
		in = r.memoryInstall(at)
	}
	if in == nil {
		return nil
	}
	if in.Grant == nil {
		in.Grant = r.ContentOf(slices.Concat(in.Keys, in.Data)...)
	}
	if in.Target == theFirewall && in.Extends && !in.isShownGrant() {
		in.Level = evidence.Doubtful
	}
	if r.isFarFetched(in) {
		return nil
	}
	in.Resolves = in.Widens && r.admitsAddresses(in)
	return in
}

// How many calls may lie between an entry point and an install, and how many if either is doubtful or the entry point is merely exported.
const maxWay, maxDoubtfulWay = 12, 3

func (r *run) isDoubtful() bool {
	return r.entry.Evidence.Level() == evidence.Doubtful || r.entry.Kind == live.Exported
}

// isFarFetched reports whether a doubtful install, or one of a doubtful entry point, lies too deep to be judged.
func (r *run) isFarFetched(in *Install) bool {
	if in.At.Frame.Len() <= maxDoubtfulWay {
		return false
	}
	return in.Level < evidence.Certain || r.isDoubtful()
}
