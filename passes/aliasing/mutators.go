package aliasing

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/install"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// mutators finds the functions that widen the rules for whoever calls them.
type mutators struct {
	*surface
	widening memo.Map[*program.Func, []*install.Install]
	ops      memo.Map[*program.Func, []*ledger.Op]
	granted  memo.Map[*install.Install, bool]
}

// installsOf returns the changes that fn makes to policy, and that may widen it.
func (m *mutators) installsOf(fn *program.Func) []*install.Install {
	return m.widening.Get(fn, func() []*install.Install {
		return slices.DeleteFunc(m.Installer.InstallsOf(&live.Entry{Func: fn}), func(in *install.Install) bool { return !in.Widens || in.Kernel })
	})
}

// isGranted reports whether an install of fn is made with consent, or with a record.
func (m *mutators) isGranted(fn *program.Func, in *install.Install) bool {
	return m.granted.Get(in, func() bool {
		ops := m.ops.Get(fn, func() []*ledger.Op { return m.Ledgers.OpsOf(&live.Entry{Func: fn}) })
		return slices.ContainsFunc(ops, func(op *ledger.Op) bool { return m.Ledgers.Describes(op, in) }) || hasConsent(m.Subject, in)
	})
}

// mutation returns the leak by which a call widens the tool's own rules, or nil.
func (m *mutators) mutation(call *access) (best *leak) {
	for _, in := range m.installsOf(call.fn) {
		memory, isPolicy := m.policyWithin(m.referents(in.Memory, call))
		if !isPolicy || best.isAsSureAs(memory.Read) {
			continue
		}
		// A function that is handed over on its own, and limits what can be asked for, is the runtime's chosen way to ask.
		if call.location == nil && isBounded(m.Subject, in) {
			continue
		}
		if m.isGranted(call.fn, in) {
			continue
		}
		best = &leak{call, memory.Read, in}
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
		Confidence: evidence.Confidence(l.read.Level(), b.Level()),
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
