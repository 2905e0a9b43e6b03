package valueflow_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/testutil/programtest"
)

func TestSearchesShareTheBudgetOfTheirTask(t *testing.T) {
	g := valueflow.New(programtest.Link(t, "./testdata/origins").Program)
	searches := func(n int) func() {
		return func() {
			for range n {
				if budget := g.NewBudget(g.Funcs[1]); !budget.Spend(1_000_000) {
					t.Error("a search ends within its own budget")
				}
			}
		}
	}
	for task := range 2 {
		if err := g.Try(searches(15)); err != nil {
			t.Errorf("task %d ends within its budget, with the error %v", task, err)
		}
	}
	if err := g.Try(searches(30)); !errors.Is(err, valueflow.ErrExhausted) || !strings.Contains(err.Error(), "working on from (") {
		t.Errorf("a task overspends, with the error %v", err)
	}
	if g.Try(searches(15)) != nil {
		t.Error("the next task does not start afresh")
	}
}

func TestTryLetsOtherPanicsThrough(t *testing.T) {
	defer func() {
		if p := recover(); p != "fault" {
			t.Errorf("recovered %v, want the task's own panic", p)
		}
	}()
	valueflow.New(programtest.Link(t, "./testdata/origins").Program).Try(func() { panic("fault") })
}
