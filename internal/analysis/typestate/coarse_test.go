package typestate_test

import (
	"testing"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestALargeExplorationTakesEveryBranchAndSaysSo(t *testing.T) {
	f := programtest.Link(t, "./testdata/coarse")
	infeasible := f.Func(t, "infeasible").Callers[0]
	for states, want := range map[int]bool{10: false, 20_000: true} {
		reached := false
		e := &typestate.Explorer[int]{
			Graph:  valueflow.New(f.Program),
			Enters: func(*program.Func) bool { return false },
			Step: func(ref valueflow.Ref, _ int) []typestate.Outcome[int] {
				reached = reached || ref.Value == infeasible
				return nil
			},
		}
		err := e.Graph.Try(func() {
			for state := range states {
				e.Run(f.Func(t, "Branch"), state)
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		if e.IsCoarse() != want || reached != want {
			t.Errorf("%d states: coarse is %t and the infeasible call is reached: %t, want %t", states, e.IsCoarse(), reached, want)
		}
	}
}
