package pointsto

import (
	"github.com/policylint/policylint/internal/analysis/program"
)

// A Boxed is one of the values that an interface may hold.
type Boxed struct {
	Type *program.Type // its dynamic type
	Set  Set
	Bare bool // generic code or a library holds it, and Type is that of the location, be it pointed to or copied
}

// Boxes is PointsTo for an interface value, by dynamic type. It leaves out the values whose type is unknown.
func (a *Analysis) Boxes(v *program.Value) (boxes []Boxed) {
	for _, in := range a.instances[v.Func()] {
		boxes = a.appendBoxes(boxes, in.node(v))
	}
	return boxes
}

// BoxesAt is Boxes for the interface value that is stored in l.
func (a *Analysis) BoxesAt(l *Location) []Boxed {
	n := a.read(l, l.Type)
	a.solve()
	return a.appendBoxes(nil, n)
}

func (a *Analysis) appendBoxes(boxes []Boxed, n *node) []Boxed {
	if n == nil {
		return boxes
	}
	for _, id := range n.set {
		l := a.locations[id]
		switch {
		case l.Object.Kind == box:
			boxes = append(boxes, Boxed{Type: l.Type, Set: newSet(a.appendUnboxed(nil, l.content))})
		case l.Type != nil:
			boxes = append(boxes, Boxed{Type: l.Type, Set: Set{l}, Bare: true})
		}
	}
	return boxes
}

// Leads reports whether target is among what is Reachable from the starts.
func (a *Analysis) Leads(starts Set, target *Location) bool { return a.Reachable(starts)[target] }

// Reachable returns the locations that lie within one of the starts, or behind any chain of references from there.
func (a *Analysis) Reachable(starts Set) map[*Location]bool {
	seen := map[*Location]bool{}
	for todo := append([]*Location(nil), starts...); len(todo) > 0; {
		l := todo[len(todo)-1]
		if todo = todo[:len(todo)-1]; seen[l] {
			continue
		}
		seen[l] = true
		todo = a.appendUnboxed(append(todo, l.children...), l.content)
		// The parts of a copy are made only on demand, so what it is copied from stands in for them.
		for _, s := range l.sources {
			todo = append(todo, s.from)
		}
	}
	return seen
}
