package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/policy"
	"github.com/policylint/policylint/internal/rule/finding"
)

// confidence is that of a finding which rests on roles of these levels.
func confidence(levels ...evidence.Level) finding.Confidence {
	if slices.Min(levels) < evidence.Certain {
		return finding.ConfidenceLow
	}
	return finding.ConfidenceHigh
}

// decider names the function that makes a read.
func decider(read policy.Read) string {
	if read.Decision == nil {
		return read.Value.Func().String()
	}
	return read.Decision.Func.String()
}
