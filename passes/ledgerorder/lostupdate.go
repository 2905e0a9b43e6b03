package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkLostUpdates finds a replacement of the rules that has no record, and can undo a concurrent change.
// The missing record is reported apart, since adding one does not remove the race.
func checkLostUpdates(s *check.Subject) {
	reported := map[*program.Func]bool{}
	for _, e := range s.Escalations() {
		for _, in := range e.Installs {
			if !in.Replaces || len(e.Records[in]) > 0 {
				continue
			}
			if e.IsStrictOnly(in) || e.Level(in) < evidence.Certain {
				continue
			}
			p := newExploration(s, e, nil).add(in)
			if !p.mayInterleave() {
				continue
			}
			site, f := p.staleCopy()
			if site == nil {
				site, f = p.skippedLock()
			}
			if site != nil && !reported[site.Func()] {
				reported[site.Func()], f.Rule, f.Confidence = true, "swap-race", p.confidence()
				if !e.Evidence.Has(evidence.HandlesRequests) && e.Kind != live.API {
					f.Confidence = finding.ConfidenceLow // a library may run its callbacks one at a time
				}
				s.Report(site, f)
			}
		}
	}
}

// maxReads is how many reads of the old rules are followed to an install, the nearest first.
const maxReads = 4

// staleCopy finds new rules that are made from the old ones, where each step is safe but no lock covers both.
// Plain memory under no lock at all is left to the race detector.
//
//	next := append(slices.Clone(*p.hosts.Load()), host)
//	p.hosts.Store(&next)
func (p *proof) staleCopy() (site *program.Value, f finding.Finding) {
	in := p.install
	reads := slices.DeleteFunc(slices.Clone(in.Grant.Policy), func(read *valueflow.Step) bool {
		if !isBeside(read.Ref, in.At) {
			return true
		}
		return !in.Kernel && !p.PointsTo(read.With(read.Value)).Overlaps(in.Written)
	})
	if len(reads) == 0 || !in.Extends || live.IsLongWay(in.At) {
		return nil, f
	}
	reads = reads[:min(len(reads), maxReads)]
	for _, at := range p.sections(newLocks(p.Subject), reads) {
		isGuarded := at.atRead|at.held != 0 || in.At.Value.IsCall()
		if at.read == nil || at.sinceRead != 0 || !isGuarded {
			continue
		}
		stack := valueflow.Stack(in.At)
		i := slices.IndexFunc(reads, func(read *valueflow.Step) bool { return read.Value == at.read })
		change, _ := valueflow.Diverge(in.At, reads[i].Ref)
		t := p.traceFromEntry()
		t.Add(at.read, "the old rules are read here, and another grant can follow before they are replaced")
		t.Add(in.At.Value, "%s", p.change())
		return stack[firstWithPos(stack, slices.Index(stack, change))].Value, finding.Finding{
			Message: fmt.Sprintf("%s from a copy that was read under no lock that is still held, so one of two concurrent grants can be lost", p.change()),
			Trace:   t,
			Remedy:  "Hold one mutex from reading the old rules until the new rules are in place, or swap them with CompareAndSwap in a loop.",
		}
	}
	return nil, f
}

// isBeside reports whether a read comes before an install, in a function on the way there or in a getter that such a function calls.
func isBeside(read, install valueflow.Ref) bool {
	const getterDepth = 2
	top, _ := valueflow.Diverge(read, install)
	return valueflow.Precedes(read, install) && len(valueflow.Stack(read))-len(valueflow.Stack(top)) <= getterDepth
}

// skippedLock finds a kernel table that is rebuilt under no lock, while another method of the same object changes it under one.
func (p *proof) skippedLock() (site *program.Value, f finding.Finding) {
	in, l := p.install, newLocks(p.Subject)
	if !in.Kernel || l.takenOn(in.At) != 0 {
		return nil, f
	}
	tail := valueflow.Ref{Value: in.At.Value}
	for _, call := range slices.Backward(in.At.Frame.Calls()) {
		for _, other := range valueflow.Outermost(tail).Func().Callers {
			if !areSiblings(call.Func(), other.Func()) || !p.IsLive(other) {
				continue
			}
			if l.takenOn(valueflow.Ref{Value: other}) == 0 || !p.Installer.ChangesKernel(p.Below(other, tail)) {
				continue
			}
			t := p.traceFromEntry()
			t.Calls(in.At.Frame.Calls())
			t.Add(in.At.Value, "the rules are replaced here")
			t.Add(other, "%s changes them as well, under a lock", other.Func())
			return call, finding.Finding{
				Message: fmt.Sprintf("%s replaces the rules of %s without the lock under which %s changes them, so the two can interleave", call.Func(), in.Target, other.Func()),
				Trace:   t,
				Remedy:  "Take the same mutex for every change to the rules.",
			}
		}
		tail = p.Below(call, tail)
	}
	return nil, f
}

// areSiblings reports whether two functions are different methods of one type.
func areSiblings(a, b *program.Func) bool {
	if a.Receiver() == nil || b.Receiver() == nil {
		return false
	}
	return a != b && a.Receiver().Type.Deref() == b.Receiver().Type.Deref()
}

func (p *proof) traceFromEntry() (t check.Trace) {
	t.At(p.entry.Pos(), "%s can run while a tool does: %s", p.entry.Func, p.entry.Evidence)
	return t
}
