// Package valueflow answers where a value comes from.
//
// The value-flow graph has a node for each part of each value, and edges for
// copies, computations, calls, and the stores that the points-to analysis
// matches with a load. It is never built whole: a backward slice unfolds the
// part that it needs. A slice matches returns with their calls by tabulation,
// so that each callee is summarized once for a call site, and it goes on
// until nothing is left or its budget is spent. [Labels] memoize the graph for
// rules that ask the same question of many values.
//
// While an object is in hand, from its allocation or through parameters and
// results, its stores are followed in order and in their own call stack. Once it
// has been through memory, every store that may alias counts.
//
// Slices overapproximate, except where package pointsto does not.
package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Graph indexes the writes of a program for slices.
type Graph struct {
	*program.Program
	Pointers *pointsto.Analysis
	Writes   []*Write

	paths    map[pathKey]*Path
	globals  map[*program.Symbol]*program.Value
	at       program.Table[[]*Write]      // by the root of the place written
	byField  map[*program.Symbol][]*Write // by the last field of the place written
	byInstr  program.Table[[]*Write]
	byTarget memo.Value[[][]*Write]                      // by the ID of a location; see Stores
	passed   program.Table[[]passing]                    // to parameters through which their function writes
	changes  map[*program.Value]map[*program.Symbol]bool // the first steps below a parameter that its function may write
	boxes    map[*program.Type][]*program.Value
	effects  map[model.Effect][]*program.Value
	settings map[model.Effect][]*Write              // to the fields of libraries
	sets     memo.Map[[2]int32, *pointsto.Interned] // by the IDs of a value and a frame
	contents memo.Map[*pointsto.Location, *pointsto.Interned]
	setters  memo.Map[*Write, setter]
	choices  map[result][]choice
	texts    map[spelling][]string
	lists    memo.Map[*program.Value, [][]*program.Value]
	ownFlags memo.Value[[]passedFlag]
	integers memo.Map[Ref, integers]

	idle []*slicer // see newSlicer

	// See Budget.
	inTask    bool
	taskSteps int
	working   *program.Func // on which the latest search started
	err       error
}

// New runs the points-to analysis on a program, and indexes it.
func New(p *program.Program) *Graph {
	g := &Graph{
		Program:  p,
		Pointers: pointsto.Analyze(p),
		paths:    map[pathKey]*Path{},
		globals:  map[*program.Symbol]*program.Value{},
		at:       program.NewTable[[]*Write](p),
		byField:  map[*program.Symbol][]*Write{},
		byInstr:  program.NewTable[[]*Write](p),
		passed:   program.NewTable[[]passing](p),
		changes:  map[*program.Value]map[*program.Symbol]bool{},
		boxes:    map[*program.Type][]*program.Value{},
		effects:  map[model.Effect][]*program.Value{},
		settings: map[model.Effect][]*Write{},
		choices:  map[result][]choice{},
		texts:    map[spelling][]string{},
	}
	var libraryCalls []*program.Value
	for v := range p.Values() {
		g.indexWrites(v)
		switch {
		case v.Op == ir.Box:
			t := v.Args[0].Type.Deref()
			g.boxes[t] = append(g.boxes[t], v)
		case v.IsCall() && v.Symbol != nil && len(v.Symbol.Rows) > 0:
			libraryCalls = append(libraryCalls, v)
		}
	}
	for _, call := range libraryCalls {
		for _, row := range p.Rows(call, nil) {
			g.effects[row.Effect] = append(g.effects[row.Effect], call)
			g.indexModelled(call, row)
		}
	}
	g.summarizeChanges()
	g.indexPassings()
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
