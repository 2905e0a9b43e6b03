package valueflow

import (
	"cmp"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A Query says which edges a slice follows. The zero Query follows one and the same
// memory, through the functions that are called and the call stack that is known.
type Query struct {
	Derive  bool // also to what a value is computed from
	Keys    bool // also to the keys of lookups
	Control bool // also to the conditions that choose among values
	Heap    bool // also to what is stored elsewhere
	Ascend  bool // also to every caller, where the call stack ends

	// Share lets a much-used helper be visited in only its first few call stacks. What its callers pass is still followed for each.
	Share bool
	// Limit, if set, ends the slice after so many steps. It is for questions that only what is near can answer.
	Limit int
	// Parts, if set, takes the place of maxParts.
	Parts int

	// Admit judges an edge, before the step that it leads to is compared with those already seen, and may
	// change its Mark, Base or Path. Unlike Visit, it cannot hide one way to a value by refusing another. It must not keep the step.
	Admit func(*Step) bool

	Visit  func(*Step) bool // if it returns false, the slice goes no further there
	Origin func(*Step)      // called where memory is allocated or a value comes from out of sight
}

// Past this length a path is given up for the points-to set of its last reference.
const maxPath, maxDerivedPath = 7, 4

// A slicer holds the state of one slice.
type slicer struct {
	*Graph
	Query
	queue     []*Step
	room      []Step  // for the next steps, which are allocated in batches
	seen      nodeSet // numbers nodes by their places in queue
	summaries map[entry]*summary
	uses      map[entry]int // how many summaries differ only in their calls
	taken     int
	parts     int // how many of those have a path or a location

	// For labels, the slicer ignores call stacks and reports each edge by the places of its ends in queue.
	edge func(to int32)
	// To confirm a label, it expands only the steps that keeps admits, whether or not they are visited.
	keeps func(*Step) bool
}

// Slice visits, nearest first, what the starts come from. It reports false if it has had to leave some of that out.
func (g *Graph) Slice(q Query, starts ...Ref) bool {
	w := g.newSlicer(q)
	defer w.release()
	for _, start := range starts {
		w.enqueue(Step{Ref: start})
	}
	w.run()
	return w.isWhole()
}

// newSlicer takes up the tables of a slice that has ended, if there is one.
func (g *Graph) newSlicer(q Query) *slicer {
	if len(g.idle) == 0 {
		return &slicer{Graph: g, Query: q}
	}
	w := g.idle[len(g.idle)-1]
	g.idle, w.Query = g.idle[:len(g.idle)-1], q
	return w
}

// release ends a slice. Its steps stay valid.
func (w *slicer) release() {
	clear(w.queue)
	*w = slicer{Graph: w.Graph, queue: w.queue[:0], seen: w.seen.emptied()}
	w.idle = append(w.idle, w)
}

// maxParts is how many parts of objects a slice with no Limit follows. One that needs more has come
// to an object that holds most of the program's state, whose paths multiply. It goes on with plain values.
const maxParts = 15_000

func (w *slicer) hasAllParts() bool { return w.Limit > 0 || w.parts <= cmp.Or(w.Parts, maxParts) }

func (w *slicer) isWhole() bool { return w.hasAllParts() && (w.Limit == 0 || len(w.queue) <= w.Limit) }

// run expands the steps that are queued, and all that they lead to.
func (w *slicer) run() {
	if w.taken == len(w.queue) {
		return
	}
	budget, paid := w.NewBudget(w.queue[w.taken].Value.Func()), w.taken
	for w.taken < len(w.queue) && (w.Limit == 0 || w.taken < w.Limit) && budget.Spend(sliceCost*(len(w.queue)-paid)) {
		s := w.queue[w.taken]
		w.taken, paid = w.taken+1, len(w.queue)
		if s.Path != nil || s.cell != nil {
			if w.parts++; !w.hasAllParts() {
				continue
			}
		}
		if w.keeps != nil && !w.keeps(s) {
			continue
		}
		if s.effects || s.cell != nil || w.Visit == nil || w.Visit(s) {
			w.expand(s)
		}
		if w.edge != nil { // labels need only the edges
			w.queue[w.taken-1], s.From = nil, nil
		}
	}
	w.taken = len(w.queue) // what the budget did not cover is not taken up again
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
	g.Slice(q, start)
	return found
}

// largeSlice is the number of steps past which a slice is coarser: it shares the summaries of
// all functions, and goes by points-to sets where it would otherwise shorten a path.
const largeSlice = 5000

func (w *slicer) isLarge() bool { return len(w.queue) > largeSlice }

func (w *slicer) derives(s *Step) bool { return w.Derive && !s.Base }

// maxBatch bounds the memory that one step keeps alive.
const maxBatch = 64

// enqueue queues a copy of s, unless the query refuses the edge to it or it repeats a node.
func (w *slicer) enqueue(s Step) {
	if s.Value == nil || isIllTyped(&s) {
		return
	}
	next := w.stage(&s)
	if w.edge != nil {
		next.Frame = nil
	}
	if w.Admit == nil || s.From == nil || s.cell != nil || w.Admit(next) {
		w.push(next)
	}
}

// stage copies s to where it would lie as the next step.
func (w *slicer) stage(s *Step) *Step {
	if len(w.room) == 0 {
		w.room = make([]Step, min(len(w.queue)/2+2, maxBatch))
	}
	w.room[0] = *s
	return &w.room[0]
}

// push queues the step that was staged last, unless it repeats a node.
func (w *slicer) push(s *Step) {
	id, isNew := w.seen.add(w.nodeOf(s))
	if isNew {
		w.queue, w.room = append(doubled(w.queue), s), w.room[1:]
	}
	if w.edge != nil {
		w.edge(id)
	}
}

// doubled makes room in a full list. Append alone would copy a long one five times over.
func doubled[T any](list []T) []T {
	if len(list) < cap(list) {
		return list
	}
	return slices.Grow(list, len(list)+1)
}

// isIllTyped reports whether a step asks for a part that its value cannot have. Merged points-to sets and
// generic code lead to such steps, and their paths grow without end.
func isIllTyped(s *Step) bool {
	switch {
	case s.Path == nil, s.IsOutput():
		return false
	case s.cell != nil:
		return s.cells == nil && !fits(s.cell.Type, s.Path)
	case s.Value.Op == ir.Box && len(s.Value.Args[0].Type.Deref().Fields) > 0:
		return !fits(s.Value.Args[0].Type, s.Path)
	case s.Value.Type.IsBasic() && s.Value.Op != ir.Const:
		return s.Path.Rest != nil || program.IsField(s.Path.Head)
	}
	return !fits(s.Value.Type, s.Path)
}

// fits reports whether a value of type t, which may be unknown, can have a part at path.
func fits(t *program.Type, path *Path) bool {
	for ; path != nil && t != nil; path = path.Rest {
		switch t = t.Deref(); {
		case t.Kind == ir.String, t.Kind == ir.Bool:
			return path.Rest == nil && !program.IsField(path.Head)
		case t.Lacks(path.Head):
			return false
		case program.IsField(path.Head):
			t = path.Head.Type
		case !t.IsCollection():
			t = nil
			if rest := path.Rest; rest != nil && program.IsField(rest.Head) {
				t = rest.Head.Owner
			}
		case path.Head == program.Key:
			t = t.Key
		default:
			t = t.Elem
		}
	}
	return true
}

// lacks reports whether t, or what it points to, cannot have a part.
func lacks(t *program.Type, step *program.Symbol) bool { return t != nil && t.Deref().Lacks(step) }

func (w *slicer) same(s *Step, v *program.Value, path *Path) {
	w.enqueue(s.next(Same, Ref{v, s.Frame, path}))
}

// move steps to a value that another instruction reads.
func (w *slicer) move(s *Step, via Via, ref Ref, reader *program.Value) {
	next := s.next(via, ref)
	next.read = reader
	w.enqueue(next)
}

func (w *slicer) computed(s *Step, operands ...*program.Value) {
	if !w.derives(s) {
		w.origin(s)
		return
	}
	for _, operand := range operands {
		w.move(s, Computed, s.With(operand), s.Value)
	}
}

func (w *slicer) origin(s *Step) {
	if w.Origin != nil {
		w.Origin(s)
	}
}

func (w *slicer) expand(s *Step) {
	if s.IsOutput() {
		w.expandOutput(s)
		return
	}
	if s.cell != nil {
		w.expandCell(s)
		return
	}
	if !s.effects {
		w.expandHeap(s)
	}
	if replaced := w.expandWrites(s); replaced || s.effects {
		return
	}
	if w.hasLeftHand(s) {
		w.expandObjects(s)
		return
	}
	switch v := s.Value; v.Op {
	case ir.Const, ir.Closure, ir.Bound, ir.Alloc, ir.Global:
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
		} else if w.isReplacedAfter(v) {
			next.read = nil
		}
		next.loaded = s.Path == nil
		w.enqueue(next)
	case ir.Copy, ir.Assert:
		if v.IsEmptyReslice() && !w.Derive {
			w.origin(s)
		} else {
			w.same(s, v.Args[0], s.Path)
		}
	case ir.Box:
		if s.Path == nil || w.canHave(v.Args[0].Type.Deref(), s.Path.Head) {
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

// canHave reports whether a value of type t may have a part. A library's type may be a container, whatever its kind.
func (g *Graph) canHave(t *program.Type, step *program.Symbol) bool {
	switch {
	case t.Kind == ir.TypeParam, t.Kind == ir.Interface, t.Kind == ir.Invalid:
		return true
	case !program.IsField(step):
		return t.Kind != ir.Struct || t.IsLibrary()
	case t.Kind != ir.Struct:
		return false
	case step.Owner != nil:
		return step.Owner == t
	}
	return !t.IsLibrary() || g.Holder(step) == t.Symbol
}

func (w *slicer) isTooLong(p *Path) bool {
	if w.Derive {
		return p.Len() >= maxDerivedPath
	}
	return p.Len() >= maxPath
}

// shorten makes room for another step before a path. A value is derived from all that lies below the steps that are left.
func (w *slicer) shorten(p *Path) *Path {
	if !w.Derive {
		return nil
	}
	return w.prefix(p, maxDerivedPath-1)
}

// intoElement returns the path from a container of type t to rest in one of its elements or keys.
// Untyped containers may nest without end, so their second level stands for all that are deeper.
func (g *Graph) intoElement(t *program.Type, step *program.Symbol, rest *Path) *Path {
	isUntyped := t == nil || t.Deref().Elem == nil || t.Deref().Elem.Kind == ir.Interface
	if isUntyped && rest.Len() > 1 && !program.IsField(rest.Head) && !program.IsField(rest.Rest.Head) {
		return rest
	}
	return g.Prepend(step, rest)
}

// recurs reports whether a field would make a path go round a recursive type, in which paths multiply without end.
func recurs(field *program.Symbol, rest *Path) bool {
	visits := 0
	for step := range rest.Steps() {
		if step == field || holdSameInterface(step, field) {
			return true
		}
		if step.Owner != nil && step.Owner == field.Owner {
			visits++
		}
	}
	return visits > 1
}

// holdSameInterface reports whether two fields hold one of the program's interfaces, as the children in a syntax tree do.
func holdSameInterface(a, b *program.Symbol) bool {
	if a.Type == nil || b.Type == nil {
		return false
	}
	t := a.Type.Innermost()
	return t.Kind == ir.Interface && t.Symbol != nil && !t.IsLibrary() && t == b.Type.Innermost()
}

func (w *slicer) expandField(s *Step) {
	field, base, rest := s.Value.Symbol, s.Value.Args[0], s.Path
	isForeign := func(f *program.Symbol) bool { return f.Owner == nil }
	switch {
	case w.Derive && isForeign(field) && slices.ContainsFunc(rest.Fields(), isForeign):
		// The program stores little into a library's objects, and their types recur without end.
		rest = nil
	case !w.isTooLong(rest) && !recurs(field, rest):
	case w.Heap, w.isLarge() && w.Ascend && len(w.objectsAt(s).Set) > 0:
		w.expandObjects(s)
		return
	case recurs(field, rest):
		rest = nil
	default:
		rest = w.shorten(rest)
	}
	w.same(s, base, w.Prepend(field, rest))
}

func (w *slicer) expandElement(s *Step) {
	v, step, rest := s.Value, program.Elem, s.Path
	if v.Op == ir.MapKey {
		step = program.Key
	}
	if w.isTooLong(rest) && (!w.Heap || w.derives(s)) || rest.Len() > maxPath {
		rest = w.shorten(rest)
	}
	w.same(s, v.Args[0], w.intoElement(v.Args[0].Type, step, rest))
	if v.Op == ir.Index && w.Keys && !v.Args[1].IsCounter() {
		w.move(s, Selects, s.Arg(1), v)
	}
}

func (w *slicer) expandPhi(s *Step) {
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
