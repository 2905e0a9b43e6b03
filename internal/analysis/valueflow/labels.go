package valueflow

// A Label is a set of bits whose meaning is up to the maker of a [Labels].
type Label uint32

// Labels answers, for any number of values, which sources they may come from.
//
// Each node is expanded once, whatever asks for it, and labels then flow
// forwards along the edges that were found. That ignores call stacks, so a
// label may be spurious; [Labels.Slice] confirms one, at the cost of the labelled nodes alone.
type Labels struct {
	// Confirm, if set, judges a source that lies behind a store by its way to that store.
	// What it refuses is no source for any value that is loaded from there.
	Confirm func(*Step, Label) bool

	query  Query
	source func(*Step) Label

	slicer  *slicer
	nodes   []labelled // by their places in the slicer's queue
	edges   []edge
	start   int32
	running bool
}

// A labelled is a node with its labels so far.
type labelled struct {
	label Label
	last  int32 // of the edges out of it
}

// An edge leads to a node into which another flows. The edges out of one node are a linked list.
type edge struct{ to, previous int32 }

const noEdge = -1

// NewLabels returns the labels that flow from the steps for which source returns any, along the edges of q.
// Source and q.Visit must judge a step by itself and its Mark, since a node is visited only for the first
// way to it; edges are for q.Admit. What they find in some call stack, they must find in the nil one.
// None of the three may ask the same Labels. Only [Labels.Slice] heeds q.Limit and q.Parts.
func (g *Graph) NewLabels(q Query, source func(*Step) Label) *Labels {
	l := &Labels{query: q, source: source}
	q.Ascend, q.Origin = true, nil
	q.Visit = func(s *Step) bool {
		l.raise(int32(l.slicer.taken-1), source(s))
		return l.query.Visit == nil || l.query.Visit(s)
	}
	l.slicer = g.newSlicer(q)
	l.slicer.edge = l.connect
	return l
}

// connect records that a node flows to the one that is being expanded.
func (l *Labels) connect(id int32) {
	if int(id) == len(l.nodes) {
		l.nodes = append(doubled(l.nodes), labelled{last: noEdge})
	}
	if !l.running {
		l.start = id
		return
	}
	user, from := int32(l.slicer.taken-1), &l.nodes[id]
	l.edges = append(doubled(l.edges), edge{user, from.last})
	from.last = int32(len(l.edges) - 1)
	l.raise(user, from.label)
}

func (l *Labels) raise(id int32, label Label) {
	for todo := []int32{id}; len(todo) > 0; {
		n := &l.nodes[todo[len(todo)-1]]
		if todo = todo[:len(todo)-1]; n.label&label == label {
			continue
		}
		n.label |= label
		for e := n.last; e != noEdge; e = l.edges[e].previous {
			todo = append(todo, l.edges[e].to)
		}
	}
}

// Of returns the labels that ref may have, in any call stack.
func (l *Labels) Of(ref Ref) Label { return l.of(Step{Ref: ref}) }

// Once the labels have maxNodes, a question adds only the nearest minNewNodes.
// Only an interpreter, or generic containers that a whole program shares, lead that far.
const maxNodes, minNewNodes = 200_000, 200

func (l *Labels) of(s Step) Label {
	s.Frame, s.in = nil, nil
	l.running = false
	l.slicer.push(l.slicer.stage(&s))
	l.running = true
	l.slicer.Limit = max(l.slicer.taken+minNewNodes, maxNodes)
	l.slicer.run()
	return l.nodes[l.start].label
}

// Slice calls found, nearest first, for each source of one of the wanted labels
// that can reach ref in its own call stack, until found returns false.
func (l *Labels) Slice(ref Ref, wanted Label, found func(*Step, Label) bool) {
	if l.Of(ref)&wanted == 0 {
		return
	}
	// A node that is reached in no call stack is sliced for all, so it loses the labels that it turns out not to have.
	var near, distant region
	regionOf := func(s *Step) *region {
		if s.Distant {
			return &distant
		}
		return &near
	}
	goesOn := true
	w := l.slicer.newSlicer(l.query)
	defer w.release()
	w.Ascend = true
	w.keeps = func(s *Step) bool {
		if !goesOn || l.of(*s)&wanted == 0 {
			return false
		}
		if r := regionOf(s); s.Frame == nil || s.cell != nil {
			r.nodes = append(r.nodes, l.start)
		}
		return true
	}
	w.Visit = func(s *Step) bool {
		if label := l.source(s) & wanted; label != 0 && l.confirms(s, label) {
			regionOf(s).met |= label
			goesOn = found(s, label)
		}
		return l.query.Visit == nil || l.query.Visit(s)
	}
	w.enqueue(Step{Ref: ref})
	if w.run(); goesOn && w.isWhole() {
		l.clear(near.nodes, wanted&^(near.met|distant.met))
		l.clear(distant.nodes, wanted&^distant.met)
	}
}

// A region is the part of a slice before its first store, or behind it.
type region struct {
	nodes []int32
	met   Label // of its sources
}

func (l *Labels) confirms(s *Step, label Label) bool {
	return !s.Distant || l.Confirm == nil || l.Confirm(s, label)
}

func (l *Labels) clear(nodes []int32, label Label) {
	for _, id := range nodes {
		l.nodes[id].label &^= label
	}
}

// Find returns the nearest source of one of the wanted labels that can reach ref and satisfies match, or nil.
func (l *Labels) Find(ref Ref, wanted Label, match func(*Step) bool) (found *Step) {
	l.Slice(ref, wanted, func(s *Step, _ Label) bool {
		if match(s) {
			found = s
		}
		return found == nil
	})
	return found
}
