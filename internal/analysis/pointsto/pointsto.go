// Package pointsto computes what each reference of a linked program may point
// to, and with that the targets of its dynamic calls.
//
// The analysis is inclusion-based (Andersen's), field-sensitive and
// flow-insensitive. Small functions that move references, such as constructors,
// getters and copy helpers, are analysed anew for each call site. Libraries are
// known only by their models.
//
// It overapproximates what the program's own code can do, with three exceptions.
// It does not follow errors, contexts (other than their values), reflection or
// pointers held in integers. A library without a model is assumed to keep its
// arguments to itself, unless it hands back a type that only the program can make.
// And a loop that overwrites the elements of a fresh copy is assumed to reach them all.
//
// A struct or array value is represented by the locations that it was loaded
// from, so it has a points-to set like a pointer has.
package pointsto

import (
	"github.com/policylint/policylint/internal/analysis/memo"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// An Analysis holds the points-to sets of one program. It is not safe for concurrent use.
type Analysis struct {
	prog *program.Program

	locations []*Location // by id
	worklist  []*node
	budget    int // how many more locations may be offered to sets
	copies    map[[2]*Location]bool
	arrays    map[growth][]*Location
	interned  memo.Map[string, *Interned]

	instances  map[*program.Func][]*instance
	shared     map[*program.Func]*instance
	clonedSize map[*program.Func]int
	overwrites map[*program.Func]overwrites
	dynamic    []*callSite
	callbacks  []callback

	globals     map[*program.Symbol]*Location
	closures    memo.Map[*program.Value, *Location] // see closure
	contexts    []contextEntry
	interpreter *interpreter
	outside
}

// The budget is far above what a program with sparse sets needs. It ends a solution that has gone cubic.
const baseOffers, offersPerValue = 400_000_000, 200

// IsExhausted reports whether the analysis has run out of its budget, so that its sets are too small.
func (a *Analysis) IsExhausted() bool { return a.budget < 0 }

// Analyze solves the constraints of p, and records in it the targets of its dynamic calls.
func Analyze(p *program.Program) *Analysis { return analyze(p, baseOffers+offersPerValue*p.NumValues) }

func analyze(p *program.Program, budget int) *Analysis {
	p.CutExits()
	a := &Analysis{
		prog:        p,
		copies:      map[[2]*Location]bool{},
		arrays:      map[growth][]*Location{},
		instances:   map[*program.Func][]*instance{},
		shared:      map[*program.Func]*instance{},
		clonedSize:  map[*program.Func]int{},
		overwrites:  map[*program.Func]overwrites{},
		globals:     map[*program.Symbol]*Location{},
		outside:     newOutside(),
		budget:      budget,
		interpreter: findInterpreter(p),
	}
	for _, fn := range p.Funcs {
		if len(fn.Callers) == 0 || !a.isCloned(fn) {
			a.sharedInstance(fn)
		}
	}
	a.solve()
	a.callFromOutside()
	a.settleDynamicCalls()
	return a
}

// isTracked reports whether values of type t have a points-to set.
func isTracked(t *program.Type) bool {
	if t == nil || t.IsBasic() || t.Kind == ir.Tuple {
		return false
	}
	return !t.IsError() && !t.IsContext()
}

// isAggregate reports whether a value of type t holds its parts itself, and not by reference.
func isAggregate(t *program.Type) bool {
	return t != nil && (t.Kind == ir.Struct || t.Kind == ir.Array)
}
