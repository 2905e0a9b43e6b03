package directive

import (
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/finding"
)

func TestMatchFollowsTheTrace(t *testing.T) {
	at := func(line int) ir.Position { return ir.Position{Package: "p", File: "p.go", Line: line} }
	flaw := func(line, step int) finding.Finding {
		return finding.Finding{Rule: "key-env", Pos: at(line), Trace: []finding.Step{{Pos: at(step)}}}
	}
	for name, test := range map[string]struct {
		findings []finding.Finding
		want     int
	}{
		"moved":     {[]finding.Finding{flaw(20, 30), flaw(40, 5)}, 1},
		"in use":    {[]finding.Finding{flaw(5, 30), flaw(40, 5)}, 0},
		"ambiguous": {[]finding.Finding{flaw(20, 5), flaw(40, 5)}, -1},
	} {
		reasons, used := Match([]Ignore{{Pos: at(5), Last: 5, Rule: "key-env", Reason: "why"}}, test.findings)
		if got := slices.Index(reasons, "why"); got != test.want || used[0] != (got >= 0) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
