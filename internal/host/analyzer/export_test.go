package analyzer

import (
	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/rule/check"
)

// Faulty stands, in a call of Bind, for a pass whose rule panics.
var Faulty = &analysis.Analyzer{Name: "faulty", Doc: "panic"}

func init() { rulesOf[Faulty.Name] = []check.Rule{func(*check.Subject) { panic("boom") }} }
