package valueflow_test

import (
	"errors"
	"testing"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestSearchesShareTheBudgetOfTheirTask(t *testing.T) {
	g := valueflow.New(programtest.Load(t, "./testdata/origins").Program)
	searches := func(n int) func() {
		return func() {
			for range n {
				if budget := g.NewBudget(); !budget.Spend(1_000_000) {
					t.Error("a search ends within its own budget")
				}
			}
		}
	}
	for task := range 2 {
		if !g.Try(searches(15)) || g.Err() != nil {
			t.Errorf("task %d ends within its budget, with the error %v", task, g.Err())
		}
	}
	if g.Try(searches(30)) || !errors.Is(g.Err(), valueflow.ErrExhausted) {
		t.Errorf("a task overspends, with the error %v", g.Err())
	}
	if !g.Try(searches(15)) {
		t.Error("the next task does not start afresh")
	}
}

func TestTryLetsOtherPanicsThrough(t *testing.T) {
	defer func() {
		if p := recover(); p != "fault" {
			t.Errorf("recovered %v, want the task's own panic", p)
		}
	}()
	valueflow.New(programtest.Load(t, "./testdata/origins").Program).Try(func() { panic("fault") })
}
