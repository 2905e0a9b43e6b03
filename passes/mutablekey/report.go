package mutablekey

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

func (x *search) report(s *valueflow.Step, test policy.Test, key valueflow.Ref, o *origin, u use, d *policy.Decision) {
	source := cause{kind: o.kind, value: o.Site(), decision: d, inDecision: valueflow.Outermost(s.Ref).Func() == d.Func}
	c := cause{kind: o.kind, value: o.Site(), inDecision: source.inDecision}
	if test.Table != nil {
		place := x.PlaceOf(test.Table)
		if c = (cause{kind: o.kind, value: place.Root}); place.Path.LastField() != nil {
			c = cause{kind: o.kind, field: place.Path.LastField().Head}
		}
	}
	if x.reported[c] || x.reported[source] {
		return
	}
	x.reported[c], x.reported[source] = true, true

	site := s.Site()
	t := traceOrigin(o)
	if test.Table != nil {
		t.Add(site, "it picks an entry of %s", test.Table)
	} else {
		t.Add(site, "it is tested here")
	}
	if s.From != nil {
		var onward check.Trace
		onward.Flow(s)
		onward.Add(s.Start().Value, "the outcome %s %s", u, d.Func)
		t = append(t, slices.DeleteFunc(onward, func(step finding.Step) bool {
			return step.Pos.Line == site.Pos().Line && step.Pos.File == site.Pos().File
		})...)
	}
	if s.Start().Value.Func() != d.Func {
		t.At(d.Func.Pos(), "%s is the decision", d.Func)
	}
	x.Report(site, finding.Finding{
		Rule:    o.kind.rule,
		Message: fmt.Sprintf("%s %s %s, but it is %s, and %s", key.Value, u, d.Func, o.describe(), o.kind.why),
		Trace:   t,
		Remedy:  remedyFor(o, false),
	})
}

func (o *origin) describe() string {
	if o.isClaimed {
		return o.kind.what + " that the request claims"
	}
	return o.kind.what
}

func traceOrigin(o *origin) (t check.Trace) {
	if o.IsOutput() {
		t.Add(o.Value, "%s reads %s", o.Value.CalleeName(), o.describe())
	} else {
		t.Add(o.Value, "%s is %s", o.Value, o.describe())
	}
	t.Flow(o.Step)
	return t
}

// A cause is what one finding stands for: a table, or all that one name does to one decision.
type cause struct {
	kind       *kind
	field      *program.Symbol
	value      *program.Value
	name       string
	decision   *policy.Decision
	inDecision bool
}
