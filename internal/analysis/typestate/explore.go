// Package typestate answers what may have happened on the way to an instruction.
//
// A rule describes what it tracks as a small state machine. The explorer finds
// every state that can reach each instruction, across calls, without listing
// paths: paths in the same state are merged, and each callee is summarized once
// for each state that it is entered in. Beside the state it remembers which
// errors are nil and which conditions held, so that it follows only feasible branches.
package typestate

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// An Outcome is the state after an instruction and, for a call, what its status result then is.
type Outcome[S comparable] struct {
	State  S
	Status Truth

	flag     *Truth // of the boolean that is returned beside an error, if that is known
	captured facts  // about the variables that a closure shares with its caller
}

// Stay returns the one outcome of an instruction that cannot fail.
func Stay[S comparable](state S) []Outcome[S] { return []Outcome[S]{{State: state, Status: Unknown}} }

// Either returns the outcomes of a call that succeeds or fails.
func Either[S comparable](success, failure S) []Outcome[S] {
	return []Outcome[S]{{State: success, Status: Zero}, {State: failure, Status: NonZero}}
}

// An Explorer runs a state machine over a program.
type Explorer[S comparable] struct {
	Graph *valueflow.Graph
	// Enters reports whether a function can change the state.
	Enters func(*program.Func) bool
	// Bars, if set, reports that it cannot in some frame.
	Bars func(*program.Frame) bool
	// Step returns the outcomes of an instruction, or nil to leave it to the explorer.
	Step func(valueflow.Ref, S) []Outcome[S]
	// Returned, if set, may change the state in which a call returns.
	Returned func(valueflow.Ref, Outcome[S]) S
	// Cross, if set, may change the state in which control passes from one block to the next.
	Cross func(from, to *program.Block, f *program.Frame, state S) S
	// Assume, if set, reports that a collection or string is taken to be non-empty.
	Assume func(valueflow.Ref) bool
	// Context, if set, maps the frames in which a function does the same to the state to one context. They share a summary.
	Context func(*program.Frame) program.Context

	summaries map[activation[S]]*summary[S]
	keys      map[key]int32
	homes     []key
	tested    map[*program.Func]map[int32]int
	visited   map[visit]bool
	refuted   map[visit][]program.Edge   // by the first block of their function
	stopped   map[visit][]*program.Value // likewise, the calls that do not return
	budget    valueflow.Budget
	blocks    int // how many it has run
}

type activation[S comparable] struct {
	fn      *program.Func
	context program.Context
	state   S
	given   string
}

type summary[S comparable] struct {
	outcomes  []Outcome[S]
	running   bool
	recursive bool
}

const (
	// Past this many sets of facts for one state, a block keeps only what they agree on.
	maxAlternatives = 12
	// Past this many runs of a block, no facts are kept from one to the next.
	maxBlocks = 50_000
	// Long lists of states are slow to search, so this many of their entries count as a step.
	scansPerStep = 128
)

// Run explores fn from its start and returns the outcomes in which it returns.
func (e *Explorer[S]) Run(fn *program.Func, state S) []Outcome[S] {
	e.prepare(fn)
	return e.summarize(fn, nil, state, nil)
}

// RunTurn explores one turn of a loop and returns the outcomes in which the turn ends.
func (e *Explorer[S]) RunTurn(loop *program.Loop, state S) []Outcome[S] {
	e.prepare(loop.Header.Func)
	r := &run[S]{Explorer: e, turn: loop}
	return r.explore(loop.Header, config[S]{state: state})
}

// Call explores the targets of a call, as the explorer would if Step left it alone.
func (e *Explorer[S]) Call(call valueflow.Ref, state S) []Outcome[S] {
	e.prepare(call.Value.Func())
	return e.call(call, config[S]{state: state})
}

func (e *Explorer[S]) prepare(start *program.Func) {
	if e.summaries == nil {
		e.summaries, e.keys, e.tested = map[activation[S]]*summary[S]{}, map[key]int32{}, map[*program.Func]map[int32]int{}
		e.visited, e.refuted, e.stopped = map[visit]bool{}, map[visit][]program.Edge{}, map[visit][]*program.Value{}
		e.budget = e.Graph.NewBudget(start)
	}
	if e.Context == nil {
		e.Context = (*program.Frame).Context
	}
}

func (e *Explorer[S]) enters(fn *program.Func, f *program.Frame) bool {
	return e.Enters(fn) && (e.Bars == nil || f == nil || !e.Bars(f))
}

func (e *Explorer[S]) summarize(fn *program.Func, f *program.Frame, state S, given facts) []Outcome[S] {
	id := activation[S]{fn: fn, state: state, given: given.encode()}
	// What cannot change the state has the same outcomes for every caller that tells it the same.
	if e.enters(fn, f) {
		id.context = e.Context(f)
	}
	if s := e.summaries[id]; s != nil {
		s.recursive = s.recursive || s.running
		if s.running && len(s.outcomes) == 0 {
			return Stay(state)
		}
		return s.outcomes
	}
	s := &summary[S]{running: true}
	e.summaries[id] = s
	for again := true; again; {
		known := len(s.outcomes)
		r := &run[S]{Explorer: e, frame: f, outcomes: slices.Clone(s.outcomes)}
		s.outcomes = r.explore(fn.Blocks[0], config[S]{state: state, facts: given})
		again = s.recursive && len(s.outcomes) > known
	}
	s.running = false
	return s.outcomes
}

// A config is all that is known at one point of a function.
type config[S comparable] struct {
	state    S
	deferred uint8 // which of the function's first defer statements have run; see maxDefers
	facts    facts
	firstOf  *program.Block // the loop header that was just entered from outside
}

// A run explores one function in one frame.
type run[S comparable] struct {
	*Explorer[S]
	frame    *program.Frame
	turn     *program.Loop
	defers   []*program.Value // those that matter
	tracked  []*program.Value // those among them that have a bit in each config
	arrived  map[arrival[S]][]facts
	queue    []pending[S]
	outcomes []Outcome[S]
}

type arrival[S comparable] struct {
	block, firstOf *program.Block
	state          S
	deferred       uint8
}

type pending[S comparable] struct {
	block *program.Block
	config[S]
}

func (r *run[S]) explore(start *program.Block, c config[S]) []Outcome[S] {
	r.arrived = map[arrival[S]][]facts{}
	for r.arrive(start, c); len(r.queue) > 0; {
		item := r.queue[len(r.queue)-1]
		r.queue = r.queue[:len(r.queue)-1]
		r.blocks++
		configs := []config[S]{item.config}
		r.visited[visit{item.block, r.frame.Context()}] = true
		if !r.budget.Spend((len(r.queue) + len(r.outcomes)) / scansPerStep) {
			return r.outcomes
		}
		for _, v := range item.block.Values {
			if !r.budget.Spend(len(configs)) {
				return r.outcomes
			}
			before := configs
			if configs = r.execute(v, configs); len(configs) == 0 && v.IsCall() {
				r.stop(v, before)
				break
			}
		}
		for _, c := range configs {
			r.leave(item.block, c)
		}
	}
	return r.outcomes
}

// IsCoarse reports whether the exploration has grown so large that it went on along all branches, feasible or not.
func (e *Explorer[S]) IsCoarse() bool { return e.blocks > maxBlocks }

func (r *run[S]) arrive(b *program.Block, c config[S]) {
	if r.IsCoarse() {
		c.facts = nil
	}
	at := arrival[S]{b, c.firstOf, c.state, c.deferred}
	known := r.arrived[at]
	if slices.ContainsFunc(known, c.facts.implies) {
		return
	}
	if len(known) >= maxAlternatives {
		for _, other := range known {
			c.facts = c.facts.meet(other)
		}
		known = nil
		r.queue = slices.DeleteFunc(r.queue, func(p pending[S]) bool { return (arrival[S]{p.block, p.firstOf, p.state, p.deferred}) == at })
	}
	r.arrived[at] = append(known, c.facts)
	// The earliest block goes last and is taken first, so that paths have met before they go on.
	i, _ := slices.BinarySearchFunc(r.queue, b.Order(), func(p pending[S], order int) int { return order - p.block.Order() })
	r.queue = slices.Insert(r.queue, i, pending[S]{b, c})
}

func (r *run[S]) execute(v *program.Value, configs []config[S]) []config[S] {
	switch v.Op {
	case ir.Call, ir.Invoke, ir.Apply, ir.Store, ir.Update, ir.Send, ir.Select, ir.Element, ir.Field, ir.Global, ir.RunDefers, ir.Return:
	default:
		return configs
	}
	var next []config[S]
	for _, c := range configs {
		switch {
		case v.Op == ir.Return:
			r.finish(Outcome[S]{c.state, r.status(v, c.facts), r.flag(v, c.facts), r.shared(c.facts, v.Func())})
		case v.Op == ir.RunDefers:
			next = append(next, r.runDefers(v, c)...)
		case v.Mode&ir.Defer != 0:
			next = append(next, r.postpone(v, c))
		default:
			next = append(next, r.apply(v, c)...)
		}
	}
	return merge(next)
}

// merge keeps straight-line code from multiplying configs.
func merge[S comparable](configs []config[S]) []config[S] {
	if len(configs) < 2 {
		return configs
	}
	var merged []config[S]
	places := map[arrival[S]][]int{} // in merged, of the configs that differ only in their facts
	for _, c := range configs {
		id := arrival[S]{state: c.state, deferred: c.deferred}
		switch alike := places[id]; {
		case slices.ContainsFunc(alike, func(i int) bool { return c.facts.implies(merged[i].facts) }):
		case len(alike) > 0 && len(merged) >= 4*maxAlternatives:
			merged[alike[0]].facts = merged[alike[0]].facts.meet(c.facts)
		default:
			places[id], merged = append(alike, len(merged)), append(merged, c)
		}
	}
	return merged
}

func (r *run[S]) finish(o Outcome[S]) {
	if !slices.ContainsFunc(r.outcomes, func(known Outcome[S]) bool {
		return known.State == o.State && known.Status == o.Status && known.flag == o.flag && o.captured.implies(known.captured)
	}) {
		r.outcomes = append(r.outcomes, o)
	}
}

func (r *run[S]) apply(v *program.Value, c config[S]) (next []config[S]) {
	ref := valueflow.Ref{Value: v, Frame: r.frame}
	if id, ok := r.copiedFlag(v, c.facts); ok {
		return r.applyBothWays(v, c, id)
	}
	outcomes := r.Step(ref, c.state)
	if outcomes == nil && v.IsCall() {
		if id, ok := r.steering(v, c.facts); ok {
			return r.applyBothWays(v, c, id)
		}
		if outcomes = r.call(ref, c); v.IsConcurrent() {
			outcomes = Stay(c.state)
		} else if r.Returned != nil {
			for i, o := range outcomes {
				outcomes[i].State = r.Returned(ref, o)
			}
		}
	} else if outcomes == nil {
		outcomes = Stay(c.state)
	}
	for _, o := range outcomes {
		after := c
		after.state, after.facts = o.State, r.learn(v, o, c.facts)
		next = append(next, after)
	}
	return next
}

// applyBothWays applies an instruction with a condition taken to hold, and taken not to.
func (r *run[S]) applyBothWays(v *program.Value, c config[S], id int32) []config[S] {
	set, unset := c, c
	set.facts, unset.facts = c.facts.with(id, NonZero), c.facts.with(id, Zero)
	return append(r.apply(v, set), r.apply(v, unset)...)
}

func (r *run[S]) leave(b *program.Block, c config[S]) {
	if panics(b) {
		r.unwind(b.Last(), c)
	}
	for i, succ := range b.Succs {
		next := c
		if cond := b.Condition(); cond != nil {
			var feasible bool
			if collection := rangedOver(b); collection != nil && c.firstOf == b {
				next.facts, feasible = r.assumeNonEmpty(collection, i == 0, c.facts)
			} else {
				next.facts, feasible = r.assume(cond, i == 0, c.facts)
			}
			if !feasible {
				r.refute(program.Edge{From: b, True: i == 0})
				continue
			}
		}
		if r.Cross != nil {
			next.state = r.Cross(b, succ, r.frame, c.state)
		}
		if r.turn != nil && succ == r.turn.Header {
			r.finish(Outcome[S]{State: next.state, Status: Unknown})
			continue
		}
		next.facts, next.firstOf = r.cross(b, succ, next.facts), nil
		if loop := succ.Loop(); loop != nil && loop.Header == succ && !loop.Contains(b) {
			next.firstOf = succ
		}
		r.arrive(succ, next)
	}
}
