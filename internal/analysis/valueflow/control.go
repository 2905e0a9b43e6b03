package valueflow

import (
	"iter"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A choice is a branch that has a say in a value.
type choice struct {
	edge   program.Edge
	chosen *program.Value // where edge leads; nil if further branches lie between
}

// choices yields the branches, from the block within on, under which block yields chosen.
func choices(block, within *program.Block, chosen *program.Value) iter.Seq[choice] {
	return func(yield func(choice) bool) {
		direct := len(block.Controls())
		if block.Condition() != nil {
			direct = 0
		}
		for i, edge := range block.AllControls() {
			c := choice{edge: edge}
			if i < direct {
				c.chosen = chosen
			}
			if (within == nil || within.Dominates(edge.From)) && !yield(c) {
				return
			}
		}
	}
}

// A result is one of the results of a function.
type result struct {
	fn    *program.Func
	index int
}

// choicesOf returns the branches that choose among the returns of fn, each once.
func (g *Graph) choicesOf(fn *program.Func, index int) []choice {
	found, known := g.choices[result{fn, index}]
	if known {
		return found
	}
	place := make([]int, len(fn.Blocks)) // of each branch in found, from 1
	// Constants go first, since their meaning is plain.
	for _, constant := range []bool{true, false} {
		for _, ret := range fn.Returns {
			if (ret.Args[index].Op == ir.Const) != constant {
				continue
			}
			for c := range choices(ret.Block, nil, ret.Args[index]) {
				switch branch := c.edge.From.Index; {
				case place[branch] == 0:
					place[branch], found = len(found)+1, append(found, c)
				case constant && found[place[branch]-1].chosen == nil:
					found[place[branch]-1] = c // a test in a loop says most by the return that it leads straight to
				}
			}
		}
	}
	g.choices[result{fn, index}] = found
	return found
}

// decide steps to the condition of a branch.
func (w *slicer) decide(s *Step, f *program.Frame, c choice) { w.enqueue(s.deciding(f, c)) }

func (s *Step) deciding(f *program.Frame, c choice) Step {
	next := s.next(Decides, Ref{Value: c.edge.From.Condition(), Frame: f})
	next.Edge, next.Chosen, next.read = c.edge, c.chosen, nil
	return next
}
