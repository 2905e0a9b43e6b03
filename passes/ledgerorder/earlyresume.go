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

func (r *resumeChecker) check(p *proof) {
	barrier, reported := r.barrierFor(p), false
	report := func(resume valueflow.Ref, problem string) {
		if !reported {
			reported = true
			r.report(p, resume, problem)
		}
	}
	// One release stands for all those that would be reported at the same call. Each call stack would otherwise be a state.
	var firstBelow memo.Map[*program.Value, valueflow.Ref]
	var x *typestate.Explorer[release]
	x = newExplorer(p.exploration, func(ref valueflow.Ref, _ *ledger.Op, at release) []typestate.Outcome[release] {
		v := ref.Value
		switch kind := r.ReplyAt(v); {
		case reported:
			return []typestate.Outcome[release]{} // the other paths end here
		case p.isInstall(ref):
			if at.resumed.Value != nil {
				report(at.resumed, "before")
			}
			return outcomes(ref, release{phase: installed, refusing: at.refusing}, release{phase: installFailed, refusing: at.refusing})
		case v.Op == ir.Store && kind != 0:
			if kind == tool.Refuses {
				values, complete := r.Constants(ref.Arg(1))
				at.refusing = !complete || !slices.Contains(values, 0)
			} else if kind == tool.Continues && r.MayHaveBits(ref.Arg(1), tool.ContinueFlag) {
				at.refusing = false
			}
		case r.resumes(ref) && !at.refusing:
			switch {
			case at.phase == notInstalled:
				_, call := valueflow.Diverge(p.install.At, ref)
				at.resumed = firstBelow.Get(call.Value, func() valueflow.Ref { return ref })
			case at.phase == installing:
				report(ref, "while another goroutine has yet to finish the call in which")
			case at.phase == installFailed:
				report(ref, "even after an error in the call in which")
			case at.phase == installed && barrier != "":
				report(ref, "without waiting for "+barrier+" after")
			}
		case r.Row(v, ref.Frame, model.Pause) != nil, v.IsCall() && names.IsPausing(names.Called(v)):
			at.resumed = valueflow.Ref{}
		case at.phase == installed && r.waitsForInstall(v, p):
			return outcomes(ref, release{phase: inForce, refusing: at.refusing}, at)
		case v.IsCall() && v.IsConcurrent():
			for _, o := range x.Call(ref, at) {
				if o.State.phase != at.phase && at.phase == notInstalled {
					return typestate.Stay(release{phase: installing, refusing: at.refusing})
				}
				if o.State.resumed.Value != nil {
					at.resumed = o.State.resumed
				}
			}
		case at.phase == installing && awaitsResult(r.Subject, ref):
			return typestate.Either(release{phase: installed}, release{phase: installFailed})
		case at.phase == installing && (v.IsReceive() || r.Row(v, ref.Frame, model.Join) != nil):
			at.phase = installed
		default:
			return nil
		}
		return typestate.Stay(at)
	}, r.events.ReachedBy, p.install.At)
	run(x, p.entry, release{})
}

// waitsForInstall reports whether v is a barrier that this goroutine waits for, and not a call on the stack of the install itself.
func (r *resumeChecker) waitsForInstall(v *program.Value, p *proof) bool {
	return r.isBarrier(v) && v.Mode&ir.Go == 0 && !slices.Contains(p.install.At.Frame.Calls(), v)
}

func (r *resumeChecker) report(p *proof, resume valueflow.Ref, problem string) {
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
	r.Report(site.Value, finding.Finding{
		Rule:       "early-resume",
		Message:    fmt.Sprintf("%s releases the tool %s %s", name, problem, p.change()),
		Trace:      t,
		Confidence: p.confidence(),
		Remedy:     "Release the tool last: after the change has returned without an error, and after any wait for it to be in force. On an error, answer with a refusal or leave the tool stopped.",
	})
}
