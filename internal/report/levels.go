package report

import (
	"fmt"

	"github.com/policylint/policylint/internal/rule/finding"
)

// Levels words a severity and a confidence for a person.
func Levels(s finding.Severity, c finding.Confidence) string {
	return fmt.Sprintf("%s severity, %s confidence", s, c)
}

// OneLine words a finding for a host or an editor that shows nothing but one line.
func OneLine(s finding.Severity, c finding.Confidence, message, rule string) string {
	if c == finding.ConfidenceLow {
		return fmt.Sprintf("%s, low confidence: %s (%s)", s, message, rule)
	}
	return fmt.Sprintf("%s: %s (%s)", s, message, rule)
}
