// Package valueflow answers, on demand, where a value comes from.
//
// A walk goes backwards from a value and carries the path below it that is of
// interest and the call stack that led there. Memory is seen in two ways. What
// is stored into an object while it is in hand is matched by allocation site,
// which tells a copy from its original. What is stored later, through some
// other reference, is matched by field.
package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Graph indexes the writes of a program for walks.
type Graph struct {
	*program.Program
	Writes []*Write

	paths    map[Path]*Path
	globals  map[*program.Symbol]*program.Value
	at       map[*program.Value][]*Write  // by the root of the place written
	byField  map[*program.Symbol][]*Write // by the last field of the place written
	byInstr  map[*program.Value][]*Write
	sends    map[*program.Type][]*Write // by the type of the message
	passed   map[*program.Value][]passing
	changes  map[*program.Value]map[*program.Symbol]bool // the first steps below a parameter that its function may write
	boxes    map[*program.Type][]*program.Value
	effects  map[model.Effect][]*program.Value
	settings map[model.Effect][]*Write // to the fields of libraries
	copies   map[*Write]bool
	choices  map[result][]choice

	frontiers []*frontier // not in use

	// See Budget.
	values    int // how many the program has
	inTask    bool
	taskSteps int
	exhausted bool
}

// New indexes a program whose calls have been resolved.
func New(p *program.Program) *Graph {
	g := &Graph{
		Program:  p,
		paths:    map[Path]*Path{},
		globals:  map[*program.Symbol]*program.Value{},
		at:       map[*program.Value][]*Write{},
		byField:  map[*program.Symbol][]*Write{},
		byInstr:  map[*program.Value][]*Write{},
		sends:    map[*program.Type][]*Write{},
		passed:   map[*program.Value][]passing{},
		changes:  map[*program.Value]map[*program.Symbol]bool{},
		boxes:    map[*program.Type][]*program.Value{},
		effects:  map[model.Effect][]*program.Value{},
		settings: map[model.Effect][]*Write{},
		copies:   map[*Write]bool{},
		choices:  map[result][]choice{},
	}
	var libraryCalls []*program.Value
	for v := range p.Values() {
		g.values++
		g.indexWrites(v)
		switch {
		case v.Op == ir.Box:
			t := v.Args[0].Type.Deref()
			g.boxes[t] = append(g.boxes[t], v)
		case v.IsCall():
			g.indexPassing(v)
			if v.Symbol != nil && len(v.Symbol.Rows) > 0 {
				libraryCalls = append(libraryCalls, v)
			}
		}
	}
	for _, call := range libraryCalls {
		for _, row := range p.Rows(call, nil) {
			g.effects[row.Effect] = append(g.effects[row.Effect], call)
			g.indexModelled(call, row)
		}
	}
	g.summarizeChanges()
	return g
}

// Calls returns the library calls that may have one of the effects.
func (g *Graph) Calls(effects ...model.Effect) []*program.Value {
	var calls []*program.Value
	for _, effect := range effects {
		calls = append(calls, g.effects[effect]...)
	}
	return calls
}

// Count returns how many library calls may have one of the effects.
func (g *Graph) Count(effects ...model.Effect) (n int) {
	for _, effect := range effects {
		n += len(g.effects[effect])
	}
	return n
}

// CallsYielding returns the library calls that have no effect but to yield a source.
func (g *Graph) CallsYielding(source model.Source) []*program.Value {
	return slices.DeleteFunc(g.Calls(""), func(call *program.Value) bool { return call.Symbol.Source() != source })
}

// Boxes returns the places where a value of type t, or a pointer to one, becomes an interface.
func (g *Graph) Boxes(t *program.Type) []*program.Value { return g.boxes[t.Deref()] }
