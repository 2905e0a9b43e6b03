package valueflow_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/oracle"
)

var seed = flag.Uint64("seed", 2, "of the generated programs")

func TestFlowsThatOccur(t *testing.T) {
	run := oracle.Generate(t, *seed, 12)
	g := valueflow.New(run.Program)
	everywhere := valueflow.Query{Derive: true, Heap: true, Ascend: true}
	labels := g.NewLabels(everywhere, func(s *valueflow.Step) valueflow.Label { return valueflow.Label(oracle.SourceAt(s.Value)) })

	t.Run("origins", func(t *testing.T) {
		var known memo.Map[*program.Value, []*program.Value]
		origins := func(v *program.Value) []*program.Value {
			return known.Get(v, func() (sites []*program.Value) {
				for _, s := range g.Origins(valueflow.Ref{Value: v}) {
					sites = append(sites, s.Value)
				}
				return sites
			})
		}
		run.CheckAliases(t, 25, func(p, q *program.Value) bool {
			return slices.ContainsFunc(origins(p), func(site *program.Value) bool { return slices.Contains(origins(q), site) })
		})
	})
	t.Run("slice", func(t *testing.T) {
		run.CheckFlows(t, 85, func(v *program.Value) (found uint32) {
			q := everywhere
			q.Visit = func(s *valueflow.Step) bool {
				found |= oracle.SourceAt(s.Value)
				return true
			}
			g.Slice(q, valueflow.Ref{Value: v})
			return found
		})
	})
	t.Run("labels", func(t *testing.T) {
		run.CheckFlows(t, 65, func(v *program.Value) uint32 { return uint32(labels.Of(valueflow.Ref{Value: v})) })
	})
	t.Run("confirmed labels", func(t *testing.T) {
		run.CheckFlows(t, 85, func(v *program.Value) (found uint32) {
			labels.Slice(valueflow.Ref{Value: v}, ^valueflow.Label(0), func(_ *valueflow.Step, label valueflow.Label) bool {
				found |= uint32(label)
				return true
			})
			return found
		})
	})
}
