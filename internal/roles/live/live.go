// Package live finds the code that can run while a tool does.
//
// That is all that an entry point may call: a handler, an event loop, a callback that
// is shown to be kept, or an escalation API. The rest is taken for set-up. The call graph
// overapproximates what an entry point reaches. The entry points themselves need evidence, so a
// callback that an unmodelled library keeps may be missed.
package live

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/roles/declared"
	"github.com/policylint/policylint/internal/roles/evidence"
)

// Liveness holds the live entry points, and what they reach.
type Liveness struct {
	*valueflow.Graph
	Entries []*Entry

	declared  declared.Roles
	live      map[*program.Func]bool
	atStart   map[*program.Func]bool
	entriesOf map[*program.Func][]*Entry
	runs      map[*program.Value][]run // by each call of their chains
}

// An Entry is where code starts to run while a tool may be running.
type Entry struct {
	Func     *program.Func
	Loop     *program.Loop // if set, only this part of Func is live, and one goroutine runs it
	Kind     Kind
	Evidence evidence.Case
}

// A Kind says who runs an entry point.
type Kind uint8

const (
	Event    Kind = iota // a library or a loop, for each request or event
	Stored               // whoever calls the field that it is kept in
	API                  // an importer, to widen access
	Exported             // an importer, and perhaps only at set-up; it makes no code live
)

// Find returns the live code of a program.
func Find(g *valueflow.Graph, d declared.Roles) *Liveness {
	r := &Liveness{Graph: g, declared: d, live: map[*program.Func]bool{}, entriesOf: map[*program.Func][]*Entry{}}
	r.indexCalls()
	r.findEvents()
	r.findDeclared()
	r.findStartUp()
	r.findStoredCallbacks()
	r.findAPIs()
	r.findGivenCallbacks()
	r.findDispatched()
	return r
}

// IsLive reports whether an instruction can run while a tool does.
func (r *Liveness) IsLive(v *program.Value) bool {
	return r.live[v.Func()] || slices.ContainsFunc(r.entriesOf[v.Func()], func(e *Entry) bool { return e.Covers(v) })
}

// IsLiveFunc reports whether the whole of fn can run while a tool does.
func (r *Liveness) IsLiveFunc(fn *program.Func) bool { return r.live[fn] }

// IsEntry reports whether the whole of fn is a live entry point, other than for importers.
func (r *Liveness) IsEntry(fn *program.Func) bool {
	return slices.ContainsFunc(r.entriesOf[fn], func(e *Entry) bool { return e.Loop == nil && !e.IsForImporters() })
}

// EntriesOf returns the entry points that are fn, or loops in it.
func (r *Liveness) EntriesOf(fn *program.Func) []*Entry { return r.entriesOf[fn] }

// IsForImporters reports whether the entry is one only because code out of sight may call it.
func (e *Entry) IsForImporters() bool { return e.Kind == API || e.Kind == Exported }

// Covers reports whether an instruction of the entry's function is live.
func (e *Entry) Covers(v *program.Value) bool {
	if e.Loop == nil || e.Loop.Contains(v.Block) {
		return true
	}
	// A branch that leaves the loop after an event still belongs to its turn.
	for b := v.Block; b != nil; b = b.Dominator() {
		if e.Loop.Contains(b) {
			return b != e.Loop.Header && len(v.Block.Succs) > 0
		}
	}
	return false
}

// Pos returns where the entry starts.
func (e *Entry) Pos() ir.Position {
	if e.Loop != nil {
		if i := slices.IndexFunc(e.Loop.Header.Values, (*program.Value).HasPos); i >= 0 {
			return e.Loop.Header.Values[i].Pos()
		}
	}
	return e.Func.Pos()
}

func (r *Liveness) add(e *Entry) {
	r.Entries = append(r.Entries, e)
	r.entriesOf[e.Func] = append(r.entriesOf[e.Func], e)
	if e.Loop == nil {
		r.markLive(e.Func)
	}
	// An entry point runs its callbacks for all its callers.
	for _, v := range e.Func.Values {
		if v.IsCall() && e.Covers(v) {
			for _, run := range r.runs[v] {
				r.markLive(run.fn)
			}
		}
	}
}

// A run is a function with one of its [program.Func.Chains].
type run struct {
	fn    *program.Func
	chain []*program.Value
}

func (r *Liveness) indexCalls() {
	r.runs = map[*program.Value][]run{}
	for _, fn := range r.Funcs {
		for chain := range fn.Chains() {
			for _, call := range chain {
				r.runs[call] = append(r.runs[call], run{fn, chain})
			}
		}
	}
}

// mark adds fn to a set, with all that it runs on its own behalf by the chains that follows admits.
func (r *Liveness) mark(set map[*program.Func]bool, fn *program.Func, follows func([]*program.Value) bool) {
	if set[fn] {
		return
	}
	set[fn] = true
	for _, v := range fn.Values {
		if !v.IsCall() {
			continue
		}
		for _, run := range r.runs[v] {
			if run.chain[0] == v && follows(run.chain) {
				r.mark(set, run.fn, follows)
			}
		}
	}
}

// markLive notes that fn is live, with all that it may call.
func (r *Liveness) markLive(fn *program.Func) {
	r.mark(r.live, fn, func([]*program.Value) bool { return true })
}
