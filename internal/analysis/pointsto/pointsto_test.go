package pointsto_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestObjects(t *testing.T) {
	f := programtest.Link(t, "./testdata/objects")
	a := pointsto.Analyze(f.Program)
	expectAliases(t, f, a)
	f.Expect(t, "calls", func(probe *program.Value) string {
		call := probe.Args[0]
		if callees := call.Callees(); len(callees) > 0 {
			return callees[0].Symbol.Name
		}
		return call.Symbol.ID()
	})
}

func TestOutsideCallersDoNotMixTypes(t *testing.T) {
	f := programtest.Link(t, "./testdata/outside")
	expectAliases(t, f, pointsto.Analyze(f.Program))
}

func TestOnlyAMuchMadeRecursiveInterfaceHasItsObjectsMerged(t *testing.T) {
	f := programtest.Link(t, "./testdata/interpreter")
	expectAliases(t, f, pointsto.Analyze(f.Program))
}

func TestBudget(t *testing.T) {
	for budget, want := range map[int]bool{10: true, 1_000_000: false} {
		f := programtest.Link(t, "./testdata/objects")
		if got := pointsto.AnalyzeWithin(f.Program, budget).IsExhausted(); got != want {
			t.Errorf("with a budget of %d, exhausted is %t", budget, got)
		}
	}
}

func TestATaskFailsIfPointsToRunsOut(t *testing.T) {
	g := valueflow.New(programtest.Link(t, "./testdata/objects").Program)
	exhausted := pointsto.AnalyzeWithin(programtest.Link(t, "./testdata/objects").Program, 10)
	if err := g.Try(func() { g.Pointers = exhausted }); !errors.Is(err, valueflow.ErrExhausted) {
		t.Errorf("the task in which it runs out has the error %v", err)
	}
	if err := g.Try(func() { t.Error("a later task runs") }); !errors.Is(err, valueflow.ErrExhausted) {
		t.Errorf("a later task has the error %v", err)
	}
}

func expectAliases(t *testing.T, f *programtest.Fixture, a *pointsto.Analysis) {
	t.Helper()
	f.Expect(t, "alias", func(probe *program.Value) string {
		p, q := a.PointsTo(probe.Args[0], nil), a.PointsTo(probe.Args[1], nil)
		if len(p) == 0 || len(q) == 0 {
			return "nothing"
		}
		return fmt.Sprint(p.Overlaps(q))
	})
}
