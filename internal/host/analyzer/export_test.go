package analyzer

import (
	"testing"

	"golang.org/x/tools/go/analysis"

	"github.com/policylint/policylint/internal/rule/check"
)

// Faulty stands, in a call of Bind, for a pass whose rule panics.
var Faulty = &analysis.Analyzer{Name: "faulty", Doc: "panic"}

func init() {
	rulesOf[Faulty.Name] = []check.Rule{check.NewRule(func(*check.Subject) { panic("boom") }, "key-pid")}
}

// ReplaceRules gives a pass other rules until the end of a test, which must not be parallel.
func ReplaceRules(t *testing.T, pass string, rules ...check.Rule) {
	before := rulesOf[pass]
	rulesOf[pass] = rules
	t.Cleanup(func() { rulesOf[pass] = before })
}
