package directive

import (
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/rule/finding"
)

func TestCovers(t *testing.T) {
	at := func(line int) ir.Position { return ir.Position{Package: "p", File: "p.go", Line: line} }
	flaw := func(line, step int) finding.Finding {
		return finding.Finding{Rule: "key-env", Pos: at(line), Trace: []finding.Step{{Pos: at(step)}}}
	}
	for name, test := range map[string]struct {
		findings []finding.Finding
		want     []int
	}{
		"moved":     {[]finding.Finding{flaw(20, 30), flaw(40, 5)}, []int{1}},
		"in use":    {[]finding.Finding{flaw(5, 30), flaw(40, 5)}, []int{0}},
		"ambiguous": {[]finding.Finding{flaw(20, 5), flaw(40, 5)}, nil},
	} {
		if got := (Ignore{Pos: at(5), Rule: "key-env"}).Covers(test.findings); !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}
