package policymap

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/roles/inventory"
)

// Sizes in CSS pixels. The page's style sheet gives cards the same width and height.
const (
	cardWidth  = 212
	cardHeight = 66
	columnGap  = 64
	rowGap     = 14
)

// A diagram shows part of a graph in columns: decisions, policy, installs, entries and ledgers.
type diagram struct {
	Subject       *node // the decision that it explains; nil for the whole program
	Cards         []card
	Wires         []wire
	Width, Height int
}

// With returns the nodes of d that have a role.
func (d diagram) With(role inventory.Role) []*node {
	var nodes []*node
	for _, c := range d.Cards {
		if c.Node.Role == role {
			nodes = append(nodes, c.Node)
		}
	}
	return nodes
}

type card struct {
	Node *node
	X, Y int
}

// A wire is an edge drawn as an SVG path.
type wire struct {
	Relation    inventory.Relation
	Left, Right *node
	Path        string
}

// diagrams returns a diagram of the whole program and, if it has several decisions,
// one for each, which stays readable however large the whole is.
func diagrams(g *graph) []diagram {
	all := []diagram{draw(g, func(n *node) bool { return n.Style.column != noColumn })}
	decisions := g.filter(func(n *node) bool { return n.Role == inventory.Decision })
	if len(decisions) < 2 {
		return all
	}
	for _, decision := range decisions {
		shown := make(map[*node]bool)
		markRightwards(decision, shown)
		d := draw(g, func(n *node) bool { return shown[n] })
		d.Subject = decision
		all = append(all, d)
	}
	return all
}

// ends returns the nodes of e as they stand in a diagram, and whether they are in neighbouring columns.
func (e edge) ends() (left, right *node, adjacent bool) {
	left, right = e.From, e.To
	if left.Style.column > right.Style.column {
		left, right = right, left
	}
	return left, right, right.Style.column-left.Style.column == 1
}

// rightwards returns the edges that leave n on its right.
func (n *node) rightwards() []edge {
	return slices.DeleteFunc(slices.Concat(n.Out, n.In), func(e edge) bool {
		left, _, _ := e.ends()
		return left != n
	})
}

// markRightwards marks n and all that it depends on, which lies to its right.
func markRightwards(n *node, marked map[*node]bool) {
	if marked[n] {
		return
	}
	marked[n] = true
	for _, e := range n.rightwards() {
		_, right, _ := e.ends()
		markRightwards(right, marked)
	}
}

func draw(g *graph, shown func(*node) bool) diagram {
	nodes := g.filter(shown)
	edges := slices.DeleteFunc(slices.Clone(g.Edges), func(e edge) bool {
		_, _, adjacent := e.ends()
		return !adjacent || !shown(e.From) || !shown(e.To)
	})
	top := arrange(nodes, edges)

	var d diagram
	for _, n := range nodes {
		c := card{n, leftEdge(n), top[n]}
		d.Cards = append(d.Cards, c)
		d.Width, d.Height = max(d.Width, c.X+cardWidth), max(d.Height, c.Y+cardHeight)
	}
	for _, e := range edges {
		x1, y1 := leftEdge(e.From), top[e.From]+cardHeight/2
		x2, y2 := leftEdge(e.To), top[e.To]+cardHeight/2
		if x1 < x2 {
			x1 += cardWidth
		} else {
			x2 += cardWidth
		}
		mid := (x1 + x2) / 2
		path := fmt.Sprintf("M%d %dC%d %d %d %d %d %d", x1, y1, mid, y1, mid, y2, x2, y2)
		left, right, _ := e.ends()
		d.Wires = append(d.Wires, wire{e.Relation, left, right, path})
	}
	return d
}

func leftEdge(n *node) int { return n.Style.column * (cardWidth + columnGap) }
