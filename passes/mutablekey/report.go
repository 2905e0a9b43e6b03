package mutablekey

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// report adds the finding for a key, unless its cause has one.
func (x *search) report(k *key, u use, d *policy.Decision) {
	s, o, site := k.at, k.origin, k.at.Site()
	inDecision := valueflow.Outermost(s.Ref).Func() == d.Func
	byPlace := sourceCause(o)
	byPlace.inDecision = inDecision
	byName := byPlace
	byName.decision = d
	if k.table != nil {
		byPlace = x.tableCause(k.table, o.kind)
	} else if entry, _ := k.value.Plain().Source(); entry.Op == ir.Index && entry.Args[0].Type.Kind == ir.Map {
		byPlace = x.tableCause(entry.Args[0], o.kind) // the table holds names of the same kind as its keys
	}
	if x.reported[byName] || x.reported[byPlace] {
		return
	}
	x.reported[byName], x.reported[byPlace] = true, true

	f := finding.Finding{
		Rule:    o.kind.Rule,
		Message: fmt.Sprintf("%s %s %s, but it is %s, and %s", k.value, u, d.Func, o.describe(), o.kind.why),
		Trace:   traceKey(k, u, d),
		Remedy:  remedyFor(o, false),
	}
	if d.Level() != evidence.Certain || x.IsGuessed(s) || x.IsGuessed(o.Step) {
		f.Confidence = finding.ConfidenceLow
	}
	x.Report(site, f)
}

// sourceCause stands for the read of a name. All that one function reads of one variable are one.
func sourceCause(o *origin) cause {
	read := o.Site()
	if o.isOwnEnv() && read.IsCall() {
		if args := read.Arguments(); len(args) == 1 && args[0].Op == ir.Const {
			return cause{kind: o.kind, reader: read.Func(), name: args[0].Text()}
		}
	}
	return cause{kind: o.kind, value: read}
}

// tableCause stands for every lookup in a table by one kind of key.
func (x *search) tableCause(table *program.Value, k *kind) cause {
	place := x.PlaceOf(table)
	if last := place.Path.LastField(); last != nil {
		return cause{kind: k, field: last.Head}
	}
	return cause{kind: k, value: place.Root}
}

func traceKey(k *key, u use, d *policy.Decision) check.Trace {
	s, site := k.at, k.at.Site()
	t := traceOrigin(k.origin)
	if k.table != nil {
		t.Add(site, "it picks an entry of %s", k.table)
	} else {
		t.Add(site, "it is tested here")
	}
	if outcome := s.Start().Value; outcome.Func() != site.Func() || outcome.Pos().Line != site.Pos().Line {
		t.Add(outcome, "the outcome %s %s", u, d.Func)
	}
	if s.Start().Value.Func() != d.Func {
		t.At(d.Func.Pos(), "%s is the decision", d.Func)
	}
	return t
}

func (o *origin) describe() string {
	if o.isClaimed {
		return o.kind.What + " that the request claims"
	}
	return o.kind.What
}

func traceOrigin(o *origin) (t check.Trace) {
	if o.IsOutput() {
		t.Add(o.Value, "%s reads %s", o.Value.CalleeName(), o.describe())
	} else {
		t.Add(o.Value, "%s is %s", o.Value, o.describe())
	}
	t.Flow(o.Step)
	if skipped := len(t) - stepsToKey; skipped > 0 {
		t[stepsToKey/2].Message += fmt.Sprintf(", and so on through %d more steps", skipped)
		t = slices.Delete(t, stepsToKey/2+1, stepsToKey/2+1+skipped)
	}
	return t
}

// stepsToKey is how many steps of the way from a source to a key are shown.
const stepsToKey = 5

// A cause is what one finding stands for: a table, or all that one name does to one decision.
type cause struct {
	kind       *kind
	field      *program.Symbol
	value      *program.Value
	reader     *program.Func
	name       string
	decision   *policy.Decision
	inDecision bool
}
