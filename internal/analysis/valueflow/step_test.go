package valueflow_test

import (
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestAFlowThroughAWidelyUsedInterfaceIsGuessed(t *testing.T) {
	f := programtest.Link(t, "./testdata/guesses")
	g := valueflow.New(f.Program)
	f.Expect(t, "from", func(probe *program.Value) string {
		var texts []string
		for _, s := range g.OriginsBy(valueflow.Query{Heap: true}, argument(probe, 0)) {
			switch {
			case !isText(s):
			case g.IsGuessed(s):
				texts = append(texts, s.Value.Text()+"?")
			default:
				texts = append(texts, s.Value.Text())
			}
		}
		return programtest.List(texts)
	})
}

func TestAnIllTypedPathLeadsNowhere(t *testing.T) {
	f := programtest.Link(t, "./testdata/paths")
	g := valueflow.New(f.Program)
	parts := map[string]*program.Symbol{"elem": program.Elem, "key": program.Key}
	for _, typ := range f.Types {
		for _, field := range typ.Fields {
			parts[field.Base()] = field
		}
	}
	for steps, want := range map[string]bool{
		"Rules elem Host":      true,
		"Rules elem Host elem": true,
		"Owners key Host":      true,
		"Owners elem Name":     true,
		"Extra Name":           true,
		"Host":                 false,
		"Rules Host":           false,
		"Rules elem Name":      false,
		"Rules elem Host Name": false,
		"Owners key Name":      false,
		"Owners elem Host":     false,
		"Extra Name Host":      false,
	} {
		ref := valueflow.Ref{Value: f.Func(t, "Use").Params[0]}
		for step := range strings.FieldsSeq(steps) {
			ref.Path = g.Append(ref.Path, parts[step])
		}
		if got := len(g.Origins(ref)) > 0; got != want {
			t.Errorf("%s: has an origin: %t, want %t", steps, got, want)
		}
	}
}
