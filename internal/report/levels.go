package report

import (
	"fmt"

	"github.com/policylint/policylint/internal/rule/finding"
)

// Hidden counts the findings that are left out only because of a level. One that is below both counts under Severity.
type Hidden struct {
	Severity   int `json:"severity"`
	Confidence int `json:"confidence"`
}

// Levels words a severity and a confidence for a person.
func Levels(s finding.Severity, c finding.Confidence) string {
	return fmt.Sprintf("%s severity, %s confidence", s, c)
}
