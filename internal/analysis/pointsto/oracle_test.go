package pointsto_test

import (
	"flag"
	"testing"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/testutil/oracle"
)

var seed = flag.Uint64("seed", 1, "of the generated programs")

func TestAliasesThatOccur(t *testing.T) {
	run := oracle.Generate(t, *seed, 12)
	a := pointsto.Analyze(run.Program)
	run.CheckAliases(t, 50, func(p, q *program.Value) bool { return a.PointsTo(p, nil).Overlaps(a.PointsTo(q, nil)) })
}
