package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A Query says which ways a walk takes. The zero Query follows one and the same
// memory, through the functions that are called and the call stack that is known.
type Query struct {
	Derive  bool // also to what a value is computed from
	Keys    bool // also to the keys of lookups
	Control bool // also to the conditions that choose among values
	Heap    bool // also to what is stored elsewhere
	Ascend  bool // also to every caller, where the call stack ends
	Coarse  bool // with Heap: match by field alone once a reference has been loaded on the way

	// Radius, if set, ends the walk after so many steps. It is for signs that lie close by or not at all.
	Radius int

	Visit  func(*Step) bool // if it returns false, the walk goes no further there
	Origin func(*Step)      // called where memory is allocated or a value comes from out of sight
}

// Past this length a path is matched by its field alone.
const maxPath, maxDerivedPath = 7, 4

// In a walk of more than longWalk steps, a value is followed along at most maxDeepVisits long paths.
const longWalk, maxDeepVisits = 5000, 32

type walker struct {
	*Graph
	Query
	*frontier
	cells map[cell]bool
	deep  map[*program.Value]int // how often each value was reached with several fields below it
}

// Walk visits, nearest first, what the starts come from.
func (g *Graph) Walk(q Query, starts ...Ref) {
	w := &walker{Graph: g, Query: q, frontier: g.newFrontier()}
	defer g.release(w.frontier)
	for _, start := range starts {
		w.enqueue(Step{Ref: start})
	}
	budget, paid := g.NewBudget(), 0
	for s := w.take(); s != nil && budget.Spend(walkCost*(w.size()-paid)); s = w.take() {
		paid = w.size()
		if s.effects || w.Visit == nil || w.Visit(s) {
			w.expand(s)
		}
	}
}

// Find returns the nearest step that satisfies match, or nil.
func (g *Graph) Find(q Query, start Ref, match func(*Step) bool) (found *Step) {
	proceed := q.Visit
	q.Visit = func(s *Step) bool {
		if found == nil && match(s) {
			found = s
		}
		return found == nil && (proceed == nil || proceed(s))
	}
	g.Walk(q, start)
	return found
}

func (w *walker) isFull() bool { return w.Radius > 0 && w.size() >= w.Radius }

func (w *walker) enqueue(s Step) {
	if s.Value == nil || w.isFull() {
		return
	}
	key := visit{value: w.canonical(s.Value), path: s.Path, recent: s.Frame.Recent(), effects: s.effects, distant: s.Distant}
	if s.IsOutput() {
		key.read = s.Write.Root
	} else if s.read != nil && len(w.at[key.value]) > 0 {
		key.read = s.read
	}
	w.frontier.add(key, &s)
}

func (w *walker) same(s *Step, v *program.Value, path *Path) {
	w.enqueue(s.next(Same, Ref{v, s.Frame, path}))
}

// move steps to a value that another instruction reads.
func (w *walker) move(s *Step, via Via, ref Ref, reader *program.Value) {
	next := s.next(via, ref)
	next.read = reader
	w.enqueue(next)
}

func (w *walker) computed(s *Step, operands ...*program.Value) {
	if !w.Derive {
		w.origin(s)
		return
	}
	for _, operand := range operands {
		w.move(s, Computed, s.With(operand), s.Value)
	}
}

func (w *walker) origin(s *Step) {
	if w.Origin != nil {
		w.Origin(s)
	}
}

func (w *walker) expand(s *Step) {
	if s.IsOutput() {
		w.expandOutput(s)
		return
	}
	if w.isCrowded(s) {
		// What is merely computed from some object's field is too faint a lead.
		if last := s.Path.LastField(); w.Heap && !w.Derive {
			w.expandCell(s, cell{last.Head, last.Rest, true})
		}
		return
	}
	if replaced := w.expandWrites(s); replaced || s.effects {
		return
	}
	switch v := s.Value; v.Op {
	case ir.Const, ir.Closure, ir.Bound, ir.Alloc, ir.Global:
		w.expandSends(s)
		w.origin(s)
	case ir.Param:
		w.expandParam(s)
	case ir.FreeVar:
		bound := v.Binding()
		if bound != v {
			w.move(s, Same, Ref{bound, s.Frame.Of(bound.Func()), s.Path}, nil)
		}
	case ir.Load:
		next := s.next(Same, Ref{v.Args[0], s.Frame, s.Path})
		if s.Path == nil || !v.Type.IsReference() && v.Type.Kind != ir.Chan {
			next.read = v
		}
		w.enqueue(next)
	case ir.Copy, ir.Assert:
		if len(v.Args) == 3 && v.Args[2].IsZero() && !w.Derive {
			w.origin(s) // s[:0:0] has no room, so an append copies
		} else {
			w.same(s, v.Args[0], s.Path)
		}
	case ir.Box:
		if t := v.Args[0].Type.Deref(); s.Path == nil || s.Path.Head.Owner == nil || s.Path.Head.Owner == t || t.Kind != ir.Struct {
			w.same(s, v.Args[0], s.Path)
		}
	case ir.Field:
		w.expandField(s)
	case ir.Index, ir.Element, ir.MapKey:
		w.expandElement(s)
	case ir.Phi:
		w.expandPhi(s)
	case ir.Extract:
		if v.Args[0].IsCall() {
			w.expandCall(s)
		} else if v.Int() == 0 && v.Args[0].Op != ir.Select {
			w.same(s, v.Args[0], s.Path)
		} else if v.Args[0].Op != ir.Select {
			w.computed(s, v.Args[0])
		}
	case ir.Call, ir.Invoke, ir.Apply:
		w.expandCall(s)
	default:
		w.computed(s, v.Args...)
	}
}

func (w *walker) isTooLong(p *Path) bool {
	if w.Derive {
		return p.Len() >= maxDerivedPath
	}
	return p.Len() >= maxPath
}

// isCrowded reports whether a step is one of so many below the same value that only its last field is worth matching.
// Among the nodes of a syntax tree or a graph, the paths multiply without end.
func (w *walker) isCrowded(s *Step) bool {
	if w.size() < longWalk {
		return false
	}
	if last := s.Path.LastField(); last == nil || last == s.Path {
		return false
	}
	if w.deep == nil {
		w.deep = map[*program.Value]int{}
	}
	w.deep[s.Value]++
	return w.deep[s.Value] > maxDeepVisits
}

// isFarAway reports whether a field is reached through a reference that was itself loaded, and has stores to stand for it.
func (w *walker) isFarAway(s *Step) bool {
	field := s.Value.Symbol
	return field.Owner != nil && w.PlaceOf(s.Value).Indirect && len(w.byField[field]) > 0
}

func (w *walker) expandField(s *Step) {
	field, base := s.Value.Symbol, s.Value.Args[0]
	switch {
	case w.Derive && field.Owner == nil && slices.ContainsFunc(s.Path.Fields(), func(f *program.Symbol) bool { return f.Owner == nil }):
		// The program stores little into a library's objects, and their types recur without end.
		w.same(s, base, w.Prepend(field, nil))
	case w.isTooLong(s.Path) || s.Path.Has(field) || w.Coarse && w.isFarAway(s):
		if w.Heap {
			w.expandCell(s, cell{field, s.Path, true})
		} else {
			w.same(s, base, w.Prepend(field, nil))
		}
	default:
		if w.Heap && !w.PlaceOf(s.Value).IsLocal() {
			w.expandCell(s, cell{field, s.Path, false})
		}
		w.same(s, base, w.Prepend(field, s.Path))
	}
}

func (w *walker) expandElement(s *Step) {
	v, step, rest := s.Value, Elem, s.Path
	if v.Op == ir.MapKey {
		step = Key
	}
	if rest.Len() > maxPath {
		rest = nil
	}
	w.same(s, v.Args[0], w.Prepend(step, rest))
	if v.Op == ir.Index && w.Keys && !v.Args[1].IsCounter() {
		w.move(s, Selects, s.Arg(1), v)
	}
}

func (w *walker) expandPhi(s *Step) {
	block := s.Value.Block
	for i, arg := range s.Value.Args {
		w.same(s, arg, s.Path)
		if pred := block.Preds[i]; w.Control {
			if pred.Condition() != nil {
				w.decide(s, s.Frame, choice{program.Edge{From: pred, True: pred.Succs[0] == block}, arg})
			}
			for c := range choices(pred, block.Dominator(), arg) {
				w.decide(s, s.Frame, c)
			}
		}
	}
}
