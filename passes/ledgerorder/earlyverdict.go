package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/live"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An admission is a lookup that decides whether a queued packet is dropped.
type admission struct {
	lookup valueflow.Ref
	table  pointsto.Set
	drop   *program.Value
}

// checkEarlyVerdicts finds a packet that is accepted before its flow is added to the table in which
// another queue looks up the next packet. That table, of connections for example, need not be policy.
//
//	queue.SetVerdict(id, accept)
//	tracked[flow] = true
func checkEarlyVerdicts(s *check.Subject) {
	accepts := verdicts(s, model.Continue)
	var admissions []admission
	for _, drop := range verdicts(s, model.Refuse) {
		admissions = append(admissions, admissionsOf(s, drop)...)
	}
	if len(admissions) == 0 {
		return
	}
	var additions []*program.Value
	for _, w := range s.Writes {
		if isInsertion(s, w.At) {
			additions = append(additions, w.At)
		}
	}
	adding := program.NewSites(additions...)
	for _, accept := range accepts {
		checkVerdict(s, accept, admissions, adding)
	}
}

// verdicts returns the calls with an effect among those that can either accept or drop.
func verdicts(s *check.Subject, effect model.Effect) []*program.Value {
	return slices.DeleteFunc(s.Calls(effect), func(call *program.Value) bool {
		canDoEither := call.Symbol.Row(model.Continue) != nil && call.Symbol.Row(model.Refuse) != nil
		return !canDoEither || s.Row(call, nil, effect) == nil
	})
}

func isInsertion(s *check.Subject, v *program.Value) bool {
	return v.Op == ir.Update || s.Row(v, nil, model.Insert) != nil
}

// admissionsOf returns the lookups behind a drop, other than those in which a hit leads to it.
func admissionsOf(s *check.Subject, drop *program.Value) (found []admission) {
	for _, gate := range drop.Block.Gates() {
		polarity := policy.Allows
		if gate.True {
			polarity = policy.Denies
		}
		q := valueflow.Query{Derive: true, Control: true}
		q.Admit = func(step *valueflow.Step) bool {
			if step.IsFailure() {
				return false
			}
			isNilTest := step.Value.Type.Kind == ir.Pointer && step.From.Value.Op == ir.Binary
			return isNilTest || policy.CarriesVerdict(step)
		}
		q.Visit = func(step *valueflow.Step) bool {
			test, _ := s.TestAt(step.Ref)
			if test.Table != nil && s.PolarityAt(step, polarity) != policy.Denies {
				found = append(found, admission{step.Ref, s.PointsTo(step.With(test.Table)), drop})
			}
			return test.Table == nil
		}
		s.Slice(q, valueflow.Ref{Value: gate.From.Condition()})
	}
	return found
}

func checkVerdict(s *check.Subject, accept *program.Value, admissions []admission, adding *program.Sites) {
	reported := false
	follows := func(ref valueflow.Ref) bool {
		call := valueflow.Outermost(ref)
		runsLater := call.Mode&(ir.Go|ir.Defer) != 0 && call.Precedes(accept)
		return runsLater || accept.Precedes(call)
	}
	enters := func(f *program.Frame) bool { return adding.ReachedBy(f.Callee) }
	s.Descend(&live.Entry{Func: accept.Func()}, enters, func(ref valueflow.Ref) {
		if reported || !adding.Has(ref.Value) || !follows(ref) {
			return
		}
		table := s.PointsTo(ref.Arg(0))
		// One queue's packets are handled in turn, so its own next lookup comes after the addition.
		i := slices.IndexFunc(admissions, func(a admission) bool { return a.drop.Func() != accept.Func() && a.table.Overlaps(table) })
		if i < 0 {
			return
		}
		var t check.Trace
		t.Add(accept, "the packet goes on here")
		t.Calls(ref.Frame.Calls())
		t.Add(ref.Value, "only now is the entry added")
		t.Add(valueflow.Outermost(admissions[i].lookup), "another queue looks for it")
		t.Add(admissions[i].drop, "and drops its packet if it is not there yet")
		reported = true
		s.Report(accept, finding.Finding{
			Rule:    "early-resume",
			Message: fmt.Sprintf("%s accepts the packet before %s adds to the table by which %s admits the next one", accept.CalleeName(), ref.Value.Func(), admissions[i].drop.Func()),
			Trace:   t,
			Remedy:  "Add the entry first, and take it out again if the verdict fails.",
		})
	})
}
