package policymap

import (
	"math"
	"slices"
	"strconv"

	"github.com/nulab/autog"
	layout "github.com/nulab/autog/graph"
)

// maxUntangled is the most edges in a component whose crossings are minimised, which takes
// cubic time. A larger one keeps its depth-first order, which also puts neighbours close.
const maxUntangled = 120

// arrange returns the top of each node. Components are stacked, and nodes without an edge come last.
func arrange(nodes []*node, edges []edge) map[*node]int {
	top := make(map[*node]int)
	bottom := 0
	for _, component := range components(edges) {
		start := bottom
		for n, y := range layOut(component) {
			top[n] = start + y
			bottom = max(bottom, top[n]+cardHeight+rowGap)
		}
	}
	rows := make(map[int]int) // by column
	for _, n := range nodes {
		if _, placed := top[n]; !placed {
			top[n] = bottom + rows[n.Style.column]*(cardHeight+rowGap)
			rows[n.Style.column]++
		}
	}
	return top
}

// components splits edges into connected sets, each in depth-first order.
// The library can split them too, but then its result varies from run to run.
func components(edges []edge) [][]edge {
	unvisited := make(map[edge]bool)
	for _, e := range edges {
		unvisited[e] = true
	}
	var component []edge
	var visit func(edge)
	visit = func(e edge) {
		if !unvisited[e] {
			return
		}
		delete(unvisited, e)
		component = append(component, e)
		left, right, _ := e.ends()
		for _, next := range slices.Concat(right.rightwards(), left.Out, left.In, right.Out, right.In) {
			visit(next)
		}
	}
	var all [][]edge
	for _, e := range edges {
		visit(e)
		if component != nil {
			all, component = append(all, component), nil
		}
	}
	return all
}

// layOut returns the top of each node of one component, from 0.
func layOut(component []edge) map[*node]int {
	var source layout.EdgeSlice
	byID := make(map[string]*node)
	id := func(n *node) string {
		byID[strconv.Itoa(n.Index)] = n
		return strconv.Itoa(n.Index)
	}
	for _, e := range component {
		left, right, _ := e.ends()
		source = append(source, []string{id(left), id(right)})
	}
	ordering := autog.OrderingWMedian
	if len(component) > maxUntangled {
		ordering = autog.OrderingNoop
	}
	// The library draws from top to bottom, so its x is our y.
	laidOut := autog.Layout(source,
		autog.WithCycleBreaking(autog.CycleBreakingDepthFirst),
		autog.WithOrdering(ordering),
		autog.WithPositioning(autog.PositioningVAlign),
		autog.WithEdgeRouting(autog.EdgeRoutingNoop),
		autog.WithNodeFixedSize(cardHeight, cardWidth),
		autog.WithNodeSpacing(rowGap),
	)
	top := make(map[*node]int)
	for _, n := range laidOut.Nodes {
		top[byID[n.ID]] = int(math.Round(n.X))
	}
	return top
}
