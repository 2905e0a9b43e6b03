package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// An opening is a failure that a function goes on from, with less enforced.
type opening struct {
	call            *program.Value // what fails
	lost            *program.Value // the install or the check that is then of no effect
	outcome, remedy string
	trace           check.Trace
	level           evidence.Level
}

// openings gives one finding for all the failures after which a function does without the same install or check.
type openings []*opening

func (all *openings) add(o *opening) {
	for _, first := range *all {
		if first.call.Func() == o.call.Func() && first.lost == o.lost && first.level >= o.level {
			first.trace.Add(o.call, "it does the same when %s fails", o.call.CalleeName())
			return
		}
	}
	*all = append(*all, o)
}

func (all *openings) has(call *program.Value) bool {
	return slices.ContainsFunc(*all, func(o *opening) bool { return o.call == call })
}

func (all *openings) report(s *check.Subject) {
	for _, o := range *all {
		f := finding.Finding{Rule: "fail-open", Message: fmt.Sprintf("when %s fails, %s", o.call.CalleeName(), o.outcome), Trace: o.trace, Remedy: o.remedy}
		if o.level < evidence.Certain {
			f.Confidence = finding.ConfidenceLow
		}
		s.Report(o.call, f)
	}
}
