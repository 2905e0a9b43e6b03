package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// A failOpen is a failure after which a function goes on with less enforced.
type failOpen struct {
	call            *program.Value // what fails
	lost            *program.Value // the install or the check that is then of no effect
	outcome, remedy string
	trace           check.Trace
	level           evidence.Level
}

// failOpens merges the failures that lose the same install or check in one function into one finding.
type failOpens []*failOpen

func (all *failOpens) add(o *failOpen) {
	for _, first := range *all {
		if first.call.Func() == o.call.Func() && first.lost == o.lost && first.level >= o.level {
			first.trace.Add(o.call, "it does the same when %s fails", o.call.CalleeName())
			return
		}
	}
	*all = append(*all, o)
}

func (all *failOpens) has(call *program.Value) bool {
	return slices.ContainsFunc(*all, func(o *failOpen) bool { return o.call == call })
}

func (all *failOpens) report(s *check.Subject) {
	for _, o := range *all {
		s.Report(o.call, finding.Finding{
			Rule:       "fail-open",
			Message:    fmt.Sprintf("when %s fails, %s", o.call.CalleeName(), o.outcome),
			Trace:      o.trace,
			Remedy:     o.remedy,
			Confidence: evidence.Confidence(o.level),
		})
	}
}
