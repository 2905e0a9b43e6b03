package aliasing

import (
	"fmt"
	"slices"
	"sync"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// serving holds the handlers that grant access, and what the tools are told.
type serving struct {
	*check.Subject
	grants  []*grant
	given   *given
	guarded memo.Map[valueflow.Ref, bool] // by the first instruction of a block
	accepts memo.Map[*grant, map[*program.Value]*valueflow.Step]

	// These are the same for every listener, and are worked out on first use.
	mounts        func() mounts
	hasOwnNetwork func() bool
}

// A grant is an instruction by which a handler widens the rules, or answers a request for approval.
type grant struct {
	handler *program.Func
	at      valueflow.Ref
	data    []valueflow.Ref
	what    string
	level   evidence.Level
}

// stepsToPeers bounds the searches for what a tool is told, and for the connection that a grant arrives on.
const stepsToPeers = 20_000

// checkServed finds a listener that the tool can reach, with a handler that grants access to whoever asks.
func checkServed(s *check.Subject) {
	if s.Count(model.Dispatch) == 0 {
		return
	}
	v := &serving{Subject: s}
	v.mounts = sync.OnceValue(func() mounts { return findMounts(s) })
	v.hasOwnNetwork = sync.OnceValue(v.separatesNetwork)
	v.findInstalls()
	v.findApprovals()
	if len(v.grants) == 0 {
		return
	}
	v.given = findGiven(s)
	v.grants = slices.DeleteFunc(v.grants, func(g *grant) bool { return slices.ContainsFunc(valueflow.Stack(g.at), v.isGuarded) })
	if len(v.grants) == 0 {
		return
	}
	for _, l := range v.findListeners() {
		v.checkListener(l)
	}
}

func (v *serving) findInstalls() {
	for _, e := range v.Escalations() {
		if e.Kind != live.Event {
			continue
		}
		for _, in := range e.Installs {
			if slices.ContainsFunc(in.At.Frame.Calls(), isForward) {
				continue // it is the grant of the handler behind this middleware
			}
			if isChosenByCaller(in) && !v.isOnWayOut(in) {
				what := fmt.Sprintf("%s %s", in.Verb, in.Target)
				v.grants = append(v.grants, &grant{e.Func, in.At, slices.Concat(in.Keys, in.Data), what, e.Level(in)})
			}
		}
	}
}

// isChosenByCaller reports whether a request says what is installed, or switches enforcement off. One to reload a file does neither.
func isChosenByCaller(in *install.Install) bool {
	if in.Resolves || in.Grant.IsFromFile() {
		return false
	}
	return len(in.Grant.Inputs) > 0 || len(in.Grant.Ambient) == 0
}

// isOnWayOut reports whether an install lies between the check of the tool's own request and its dial, as the caching of an approval does.
func (v *serving) isOnWayOut(in *install.Install) bool {
	if slices.ContainsFunc(in.Grant.Inputs, v.IsHostOfRequest) {
		return true
	}
	isJudged, goesOut := false, false
	for _, on := range valueflow.Stack(in.At) {
		// A decision that returns its verdict leaves the way out to its caller.
		if d := v.DecisionOf(on.Value.Func()); d != nil {
			goesOut = goesOut || len(d.Func.Results) > 0
			isJudged = isJudged || slices.ContainsFunc(d.Checks, func(c *policy.Check) bool { return c.Site().Precedes(on.Value) })
		}
		for _, other := range on.Value.Func().Values {
			judges := v.IsCheck(other) || slices.ContainsFunc(other.Callees(), v.LeadsToDecision)
			if judges && other.Precedes(on.Value) {
				isJudged = true
			}
			if v.Passes(other) && other != on.Value && on.Value.Precedes(other) {
				goesOut = true
			}
		}
	}
	return isJudged && goesOut
}

// checkListener reports the first grant that a listener serves without asking for a credential, if the tool can reach it.
func (v *serving) checkListener(l *listener) {
	l.findWays(false)
	if !slices.ContainsFunc(v.grants, func(g *grant) bool { return l.wayTo(g) != nil }) {
		return
	}
	reach := v.reachOf(l)
	if reach == nil {
		return
	}
	l.findWays(true)
	for _, g := range v.grants {
		way := l.wayTo(g)
		if way == nil {
			continue
		}
		var t check.Trace
		t.Add(reach.site, "%s", reach.why)
		t.Add(valueflow.Outermost(l.at), "requests are taken here")
		at := valueflow.Outermost(l.at)
		if way.route != nil {
			at = way.route
			t.Add(at, "they are routed to %s, and no credential that the tool lacks is asked for", g.handler)
		}
		t.Calls(g.at.Frame.Calls())
		t.Add(g.at.Value, "%s %s", g.at.Value.Func(), g.what)
		v.Report(at, finding.Finding{
			Rule:       "policy-served",
			Message:    fmt.Sprintf("%s %s for any caller, and is served %s, so the tool can widen its own rules", g.handler, g.what, reach.where),
			Trace:      t,
			Confidence: evidence.Confidence(g.level, reach.level),
			Remedy:     "Serve the handler on a Unix socket outside the tool's mounts, or demand a secret or a client certificate that the tool is never given.",
		})
		return
	}
}
