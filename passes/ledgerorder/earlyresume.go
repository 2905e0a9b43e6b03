package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/ledger"
	"github.com/policylint/policylint/internal/roles/names"
	"github.com/policylint/policylint/internal/roles/tool"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A phase is how far the install has come.
type phase uint8

const (
	notInstalled phase = iota
	installing         // in another goroutine
	installFailed
	installed
	inForce // the barrier has been passed
)

// release is the state of a path.
type release struct {
	phase    phase
	refusing bool          // the answer being prepared is a refusal
	resumed  valueflow.Ref // a release that came before the install
}

// checkEarlyResume finds a paused tool that is released before its new rules are in force.
func checkEarlyResume(s *check.Subject) {
	if len(s.Escalations()) == 0 {
		return
	}
	r := &resumeChecker{Subject: s}
	var events []*program.Value
	for v := range s.Values() {
		if r.mayResume(v) || r.isBarrier(v) || s.ReplyAt(v) != 0 {
			events = append(events, v)
		}
	}
	releases := program.NewSites(slices.DeleteFunc(slices.Clone(events), func(v *program.Value) bool { return !r.mayResume(v) })...)
	r.events = program.NewSites(events...)
	r.barriers = slices.DeleteFunc(slices.Clone(events), func(v *program.Value) bool { return !r.isBarrier(v) })
	for _, e := range s.Escalations() {
		if !releases.ReachedBy(e.Func) {
			continue
		}
		for _, in := range e.Installs {
			r.check(newExploration(s, e, nil).add(in))
		}
	}
}

type resumeChecker struct {
	*check.Subject
	events   *program.Sites // the releases, barriers and replies
	barriers []*program.Value
}

// A resumeProof is the state machine that follows one install, and reports the first release that comes too early for it.
type resumeProof struct {
	*resumeChecker
	proof    *proof
	barrier  string // see barrierFor
	explorer *typestate.Explorer[release]
	reported bool

	// One release stands for all those that would be reported at the same call. Each call stack would otherwise be a state.
	firstBelow memo.Map[*program.Value, valueflow.Ref]
}

func (r *resumeChecker) check(p *proof) {
	m := &resumeProof{resumeChecker: r, proof: p, barrier: r.barrierFor(p)}
	m.explorer = newExplorer(p.exploration, m.step, r.events.ReachedBy, p.install.At)
	run(m.explorer, p.entry, release{})
}

func (m *resumeProof) step(ref valueflow.Ref, _ *ledger.Op, at release) []typestate.Outcome[release] {
	switch v := ref.Value; {
	case m.reported:
		return []typestate.Outcome[release]{} // the other paths end here
	case m.proof.isInstall(ref):
		if at.resumed.Value != nil {
			m.report(at.resumed, "before")
		}
		return outcomes(ref, at.enter(installed), at.enter(installFailed))
	case v.Op == ir.Store && m.ReplyAt(v) != 0:
		at.refusing = m.refusesAfter(ref, at.refusing)
	case m.resumes(ref) && !at.refusing:
		at = m.resume(ref, at)
	case m.pauses(ref):
		at.resumed = valueflow.Ref{}
	case at.phase == installed && m.waitsForInstall(v, m.proof):
		return outcomes(ref, at.enter(inForce), at)
	case v.IsCall() && v.IsConcurrent():
		at = m.fork(ref, at)
	case at.phase != installing:
		return nil
	case awaitsResult(m.Subject, ref):
		return typestate.Either(release{phase: installed}, release{phase: installFailed})
	case v.IsReceive(), m.Row(v, ref.Frame, model.Join) != nil:
		at.phase = installed
	default:
		return nil
	}
	return typestate.Stay(at)
}

// enter returns the state in another phase, in which earlier releases no longer count.
func (at release) enter(next phase) release { return release{phase: next, refusing: at.refusing} }

// refusesAfter reports whether an answer is a refusal once a store has filled in one of its fields.
func (m *resumeProof) refusesAfter(store valueflow.Ref, refusesNow bool) bool {
	switch m.ReplyAt(store.Value) {
	case tool.Refuses:
		values, complete := m.Constants(store.Arg(1))
		return !complete || !slices.Contains(values, 0)
	case tool.Continues:
		if m.MayHaveBits(store.Arg(1), tool.ContinueFlag) {
			return false
		}
	}
	return refusesNow
}

// resume applies a release. One that precedes the install is early only if the path goes on to that.
func (m *resumeProof) resume(ref valueflow.Ref, at release) release {
	switch at.phase {
	case notInstalled:
		_, call := valueflow.Diverge(m.proof.install.At, ref)
		at.resumed = m.firstBelow.Get(call.Value, func() valueflow.Ref { return ref })
	case installing:
		m.report(ref, "while another goroutine has yet to finish the call in which")
	case installFailed:
		m.report(ref, "even after an error in the call in which")
	case installed:
		if m.barrier != "" {
			m.report(ref, "without waiting for "+m.barrier+" after")
		}
	}
	return at
}

func (m *resumeProof) pauses(ref valueflow.Ref) bool {
	if !ref.Value.IsCall() {
		return false
	}
	return m.Row(ref.Value, ref.Frame, model.Pause) != nil || names.IsPausing(names.Called(ref.Value))
}

// fork applies a call that runs in another goroutine.
func (m *resumeProof) fork(call valueflow.Ref, at release) release {
	for _, o := range m.explorer.Call(call, at) {
		if at.phase == notInstalled && o.State.phase != notInstalled {
			return at.enter(installing)
		}
		if o.State.resumed.Value != nil {
			at.resumed = o.State.resumed
		}
	}
	return at
}

// waitsForInstall reports whether v is a barrier that this goroutine waits for, and not a call on the stack of the install itself.
func (r *resumeChecker) waitsForInstall(v *program.Value, p *proof) bool {
	return r.isBarrier(v) && v.Mode&ir.Go == 0 && !slices.Contains(p.install.At.Frame.Calls(), v)
}

func (m *resumeProof) report(resume valueflow.Ref, problem string) {
	m.reported = true
	p := m.proof
	change, site := valueflow.Diverge(p.install.At, resume)
	t := p.traceFromEntry()
	t.Calls(resume.Frame.Calls())
	t.Add(resume.Value, "the tool is released here")
	t.Calls(p.install.At.Frame.Calls()[slices.Index(valueflow.Stack(p.install.At), change):])
	t.Add(p.install.At.Value, "%s", p.change())
	name := "the reply"
	if site.Value.IsCall() {
		name = site.Value.CalleeName()
	}
	m.Report(site.Value, finding.Finding{
		Rule:       "early-resume",
		Message:    fmt.Sprintf("%s releases the tool %s %s", name, problem, p.change()),
		Trace:      t,
		Confidence: p.confidence(),
		Remedy:     "Release the tool last: after the change has returned without an error, and after any wait for it to be in force. On an error, answer with a refusal or leave the tool stopped.",
	})
}
