package ledgerorder

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/rule/check"
	"github.com/policylint/policylint/internal/rule/finding"
)

// checkBestEffort reports a filter that is told to succeed where it cannot be enforced, whatever the user wants.
func (c *installChecker) checkBestEffort() {
	for _, call := range c.Calls(model.BestEffort) {
		a := &failurePaths{Subject: c.Subject, call: call}
		isOptedIn := func(e program.Edge) bool { return a.isSetting(e.From.Condition()) && rejoins(e) }
		if slices.ContainsFunc(call.Block.Controls(), isOptedIn) {
			continue
		}
		var t check.Trace
		t.Add(call, "no setting chooses this")
		c.Report(call, finding.Finding{
			Rule:    "fail-open",
			Message: fmt.Sprintf("%s lets the install succeed on a kernel that enforces none of it, and the tool then runs unconfined", call.CalleeName()),
			Trace:   t,
			Remedy:  "Ask for best effort only if the user has, or check the kernel's version of the interface first.",
		})
	}
}
