package valueflow

import (
	"errors"
	"fmt"

	"github.com/policylint/policylint/internal/analysis/program"
)

const (
	// The searches of a task share a budget that grows with the program, so that many long ones cannot add up to a hang.
	baseSteps, stepsPerValue = 20_000_000, 50
	// One search may spend this part of it.
	searchesPerTask = 4
	// sliceCost is what a step of a slice counts for. It takes memory, and several times as long as a step along a path.
	sliceCost = 4
)

// ErrExhausted says that a search gave up, so that the program is not called clean.
var ErrExhausted = errors.New("the analysis ran out of its budget of steps, so findings may be missing")

var errPointers = fmt.Errorf("following the pointers: %w", ErrExhausted)

// A Budget counts the steps of one search.
type Budget struct {
	graph *Graph
	start *program.Func
	spent int
}

// NewBudget returns the budget for a search that starts in fn.
func (g *Graph) NewBudget(fn *program.Func) Budget {
	g.working = fn
	return Budget{graph: g, start: fn}
}

// Spend counts some steps, and reports whether the search may go on. If not, the analysis is incomplete.
func (b *Budget) Spend(steps int) bool {
	g := b.graph
	limit := baseSteps + stepsPerValue*g.NumValues
	if g.taskSteps += steps; g.inTask && g.taskSteps > limit {
		panic(bailout{})
	}
	if b.spent += steps; b.spent > limit/searchesPerTask {
		g.exhaust(b.start)
		return false
	}
	return true
}

type bailout struct{}

// Try runs a task, such as a rule. If that, one of its searches or points-to runs out of budget, the error wraps ErrExhausted.
// A task that overspends is abandoned on the spot, since it would draw false conclusions from searches that were all cut short.
func (g *Graph) Try(task func()) (err error) {
	if g.Pointers.IsExhausted() {
		return errPointers
	}
	g.inTask, g.taskSteps, g.err = true, 0, nil
	defer func() {
		g.inTask = false
		if p := recover(); p == (bailout{}) {
			g.exhaust(g.working)
		} else if p != nil {
			panic(p)
		}
		if err = g.err; g.Pointers.IsExhausted() { // a query may solve further
			err = errPointers
		}
	}()
	task()
	return nil
}

func (g *Graph) exhaust(fn *program.Func) {
	if g.err == nil {
		at := fn.Outermost().Pos()
		g.err = fmt.Errorf("%w; it was working on %s (%s/%s:%d)", ErrExhausted, fn, fn.Pkg.Path, at.File, at.Line)
	}
}
