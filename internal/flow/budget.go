package flow

import "errors"

const (
	// searchSteps is the budget of one search.
	searchSteps = 5_000_000
	// All searches of a program share a budget that grows with it, so that many long ones cannot add up to a hang.
	baseSteps, stepsPerValue = 20_000_000, 200
	// Once that is spent, a search still gets enough to finish if it is an ordinary one.
	lastSteps = 5_000
)

// A Budget counts the steps of one search.
type Budget struct {
	graph *Graph
	spent int
}

// NewBudget returns the budget for a search.
func (g *Graph) NewBudget() Budget { return Budget{graph: g} }

// Spend counts some steps, and reports whether the search may go on. If not, the analysis is incomplete.
func (b *Budget) Spend(steps int) bool {
	b.spent += steps
	b.graph.stepsLeft -= steps
	if b.spent > searchSteps || b.spent > lastSteps && b.graph.stepsLeft < 0 {
		b.graph.exhausted = true
		return false
	}
	return true
}

// Err reports whether any search ran out of its budget.
func (g *Graph) Err() error {
	if g.exhausted {
		return errors.New("the analysis ran out of its budget of steps, so findings may be missing")
	}
	return nil
}
