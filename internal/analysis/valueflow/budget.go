package valueflow

import "errors"

const (
	// The searches of a task share a budget that grows with the program, so that many long ones cannot add up to a hang.
	baseSteps, stepsPerValue = 20_000_000, 50
	// One search may spend this part of it.
	searchesPerTask = 4
	// walkCost is what a step of a walk counts for. It takes memory, and several times as long as a step along a path.
	walkCost = 4
)

// ErrExhausted says that a search gave up, so that the program is not called clean.
var ErrExhausted = errors.New("the analysis ran out of its budget of steps, so findings may be missing")

// A Budget counts the steps of one search.
type Budget struct {
	graph *Graph
	spent int
}

// NewBudget returns the budget for a search.
func (g *Graph) NewBudget() Budget { return Budget{graph: g} }

// Spend counts some steps, and reports whether the search may go on. If not, the analysis is incomplete.
func (b *Budget) Spend(steps int) bool {
	g := b.graph
	limit := baseSteps + stepsPerValue*g.values
	if g.taskSteps += steps; g.inTask && g.taskSteps > limit {
		panic(bailout{})
	}
	if b.spent += steps; b.spent > limit/searchesPerTask {
		g.exhausted = true
		return false
	}
	return true
}

type bailout struct{}

// Try runs a task, such as a rule, and reports whether it came to its end. One that overspends is abandoned
// on the spot, since it would draw false conclusions from searches that were all cut short.
func (g *Graph) Try(task func()) (finished bool) {
	g.inTask, g.taskSteps = true, 0
	defer func() {
		g.inTask = false
		if p := recover(); p == (bailout{}) {
			g.exhausted = true
		} else if p != nil {
			panic(p)
		}
	}()
	task()
	return true
}

// Err returns ErrExhausted if any search or task ran out of its budget.
func (g *Graph) Err() error {
	if g.exhausted {
		return ErrExhausted
	}
	return nil
}
