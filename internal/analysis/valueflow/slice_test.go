package valueflow_test

import (
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func isText(s *valueflow.Step) bool { return s.Value.Op == ir.Const && s.Value.Text() != "" }

func TestSlicesMatchCallsWithReturns(t *testing.T) {
	f := programtest.Link(t, "./testdata/flows")
	g := valueflow.New(f.Program)
	everywhere := valueflow.Query{Derive: true, Heap: true, Ascend: true}

	t.Run("slice", func(t *testing.T) {
		f.Expect(t, "from", func(probe *program.Value) string {
			var texts []string
			for _, s := range g.OriginsBy(everywhere, argument(probe, 0)) {
				if isText(s) {
					texts = append(texts, s.Value.Text())
				}
			}
			return programtest.List(texts)
		})
	})
	t.Run("labels", func(t *testing.T) {
		const text = 1
		labels := g.NewLabels(everywhere, func(s *valueflow.Step) valueflow.Label {
			if isText(s) {
				return text
			}
			return 0
		})
		f.Expect(t, "from", func(probe *program.Value) string {
			var texts []string
			labels.Slice(argument(probe, 0), text, func(s *valueflow.Step, _ valueflow.Label) bool {
				texts = append(texts, s.Value.Text())
				return true
			})
			return programtest.List(texts)
		})
	})
}
