package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A node is a points-to set, with the constraints that depend on it.
type node struct {
	typ     *program.Type // if set, the only type of location that it takes
	set     []int32       // the ids of the locations that have been passed on, sorted
	pending []int32       // those that have yet to be
	succs   []*node       // the sets that include this one
	watches []func(*Location)
	parts   []*node // for a tuple, in place of all else
}

// newNode returns the set of a value of type t. Generic code and libraries' containers
// merge what all their users give them, and the type parts it again on the way out.
func newNode(t *program.Type) *node {
	if t = pointee(t); t.IsLibrary() || t.Kind != ir.Struct && !t.IsCollection() {
		return new(node)
	}
	return &node{typ: t}
}

// add puts l in n.
func (a *Analysis) add(n *node, l *Location) {
	if n != nil && l != nil {
		a.offer(n, []int32{l.id})
	}
}

func (a *Analysis) offer(n *node, ids []int32) {
	if a.budget -= len(ids); a.IsExhausted() {
		return
	}
	idle := len(n.pending) == 0
	for _, id := range ids {
		if _, known := slices.BinarySearch(n.set, id); !known && a.locations[id].Type.MayBe(n.typ) {
			n.pending = append(n.pending, id)
		}
	}
	if idle && len(n.pending) > 0 {
		a.worklist = append(a.worklist, n)
	}
}

// flow makes to include from. A nil node is the set of a value that is not tracked.
func (a *Analysis) flow(from, to *node) {
	if from == nil || to == nil || from == to {
		return
	}
	from.succs = append(from.succs, to)
	a.offer(to, from.set)
}

// watch calls f once for each location that is, or will be, in n.
func (a *Analysis) watch(n *node, f func(*Location)) {
	if n == nil {
		return
	}
	n.watches = append(n.watches, f)
	for _, id := range n.set {
		f(a.locations[id])
	}
}

// solve passes on what is pending, until every constraint holds.
func (a *Analysis) solve() {
	for len(a.worklist) > 0 {
		round := a.worklist
		a.worklist = nil
		for _, n := range round {
			a.propagate(n)
		}
	}
}

func (a *Analysis) propagate(n *node) {
	slices.Sort(n.pending)
	fresh := slices.Compact(n.pending)
	n.pending = nil
	n.set = merge(n.set, fresh)
	for _, succ := range n.succs {
		a.offer(succ, fresh)
	}
	for _, f := range n.watches {
		for _, id := range fresh {
			f(a.locations[id])
		}
	}
}

// merge returns the union of two sorted sets that have no member in common. It changes neither.
func merge(x, y []int32) []int32 {
	if len(x) == 0 {
		return y
	}
	union := make([]int32, 0, len(x)+len(y))
	for len(x) > 0 && len(y) > 0 {
		if x[0] > y[0] {
			x, y = y, x
		}
		union, x = append(union, x[0]), x[1:]
	}
	return append(append(union, x...), y...)
}
