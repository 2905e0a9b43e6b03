package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// mutators finds the functions that widen the rules for whoever calls them.
type mutators struct {
	*surface
	unguarded memo.Map[*program.Func, []*install.Install]
}

func escalationOf(s *check.Subject, fn *program.Func) *roles.Escalation {
	return s.EscalationOf(&live.Entry{Func: fn})
}

// installsOf returns the changes that fn makes to policy with neither consent nor a record.
func (m *mutators) installsOf(fn *program.Func) []*install.Install {
	return m.unguarded.Get(fn, func() []*install.Install {
		e := escalationOf(m.Subject, fn)
		return slices.DeleteFunc(slices.Clone(e.Installs), func(in *install.Install) bool {
			isRecorded := len(e.Records[in]) > 0
			return in.Kernel || isRecorded || hasConsent(m.Subject, in)
		})
	})
}

// mutation returns the leak by which a call widens the tool's own rules, or nil.
func (m *mutators) mutation(call *access) (best *leak) {
	for _, in := range m.installsOf(call.fn) {
		// A function that is handed over on its own, and limits what can be asked for, is the runtime's chosen way to ask.
		if call.location == nil && isBounded(m.Subject, in) {
			continue
		}
		memory, isPolicy := m.policyWithin(m.referents(in.Memory, call))
		if isPolicy && (best == nil || memory.Read.Level() > best.read.Level()) {
			best = &leak{call, memory.Read, in}
		}
	}
	return best
}

func (m *mutators) report(b *tool.Boundary, l *leak) {
	in := l.install
	var t check.Trace
	traceHandOver(&t, b, l.access)
	t.Calls(in.At.Frame.Calls())
	t.Add(in.At.Value, "%s %s %s", in.At.Value.Func(), in.Verb, in.Target)
	t.Enforcement(l.read, in.Target)
	m.Report(l.site, finding.Finding{
		Rule:       "policy-shared",
		Message:    fmt.Sprintf("%s can call %s, which %s %s, the rules that %s decides by", b.Tool, l.access, in.Verb, in.Target, decider(l.read)),
		Trace:      t,
		Remedy:     "Give the tool only the functions that it needs, or a wrapper type with no method that changes the rules. A narrow interface is not enough: the tool can assert a wider one.",
		Confidence: confidence(l.read.Level(), b.Level()),
	})
}

// policyWithin returns the policy at one of the locations, or in one of their parts.
func (m *mutators) policyWithin(set pointsto.Set) (policy.Memory, bool) {
	for _, l := range set {
		if memory, isPolicy := m.Policy.At(l); isPolicy {
			return memory, true
		}
		if memory, isPolicy := m.policyWithin(l.Parts()); isPolicy {
			return memory, true
		}
	}
	return policy.Memory{}, false
}

// checkBuiltInTools finds a tool whose code is in sight, holds the policy, and changes it.
func (m *mutators) checkBuiltInTools() {
	for _, b := range m.BuiltIn {
		m.checkBuiltIn(b)
	}
}

func (m *mutators) checkBuiltIn(b *tool.BuiltIn) {
	for _, l := range m.PointsTo(valueflow.Ref{Value: b.At.Args[0]}) {
		for _, fn := range b.Methods {
			if found := m.mutation(&access{location: l, fn: fn, text: "its own " + fn.Name(), site: b.At}); found != nil {
				m.report(&b.Boundary, found)
				return
			}
		}
	}
}
