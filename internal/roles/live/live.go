package live

import (
	"go/token"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// An Entry is where code starts to run while a tool may be running.
type Entry struct {
	Func     *program.Func
	Loop     *program.Loop // if set, only this part of Func is live, and one goroutine runs it
	API      bool          // it is live only because outside code may call it
	Unnamed  bool          // it is an API whose name says nothing of widening, so it may as well be for set-up
	Stored   bool          // it is live only because it is kept as a callback
	Evidence string
}

// Covers reports whether an instruction of the entry's function is live.
func (e *Entry) Covers(v *program.Value) bool {
	if e.Loop == nil {
		return true
	}
	// A branch that leaves the loop after an event still belongs to its turn.
	for b := v.Block; b != nil; b = b.Dominator() {
		if e.Loop.Contains(b) {
			return b == v.Block || b != e.Loop.Header && len(v.Block.Succs) > 0
		}
	}
	return false
}

// IsLive reports whether an instruction can run while a tool does.
func (r *Liveness) IsLive(v *program.Value) bool {
	return r.live[v.Func()] || slices.ContainsFunc(r.entriesOf[v.Func()], func(e *Entry) bool { return e.Covers(v) })
}

// IsEntry reports whether the whole of fn is a live entry point.
func (r *Liveness) IsEntry(fn *program.Func) bool {
	return slices.ContainsFunc(r.entriesOf[fn], func(e *Entry) bool { return e.Loop == nil && !e.API })
}

func (r *Liveness) findEntries() {
	r.entriesOf, r.live = map[*program.Func][]*Entry{}, map[*program.Func]bool{}
	r.callbacks = map[*program.Value]*program.Symbol{}
	served := r.servedTypes()
	startup := r.startupFuncs()
	waits := map[*program.Func]bool{}
	for _, fn := range r.Funcs {
		if why := r.entryEvidence(fn, served); why != "" {
			r.addEntry(&Entry{Func: fn, Evidence: why})
		} else if r.isStoredCallback(fn, startup) {
			r.addEntry(&Entry{Func: fn, Stored: true, Evidence: "it is stored as a callback"})
		} else if isAPI(fn) && r.IsNamedForWidening(fn) {
			r.addEntry(&Entry{Func: fn, API: true, Evidence: "it is exported and named for widening access"})
		} else if isAPI(fn) && fn.IsExported() && !words.Creating.Starts(fn.Name()) {
			r.Entries = append(r.Entries, &Entry{Func: fn, API: true, Unnamed: true, Evidence: "it is exported"})
		}
		for _, l := range fn.Loops() {
			if r.isEventLoop(l, waits) {
				r.addEntry(&Entry{Func: fn, Loop: l, Evidence: "it waits for events in a loop"})
			}
		}
	}
}

func (r *Liveness) addEntry(e *Entry) {
	r.Entries = append(r.Entries, e)
	r.entriesOf[e.Func] = append(r.entriesOf[e.Func], e)
	if e.Loop == nil {
		mark(r.live, e.Func)
		return
	}
	for _, v := range e.Func.Values {
		if v.IsCall() && e.Covers(v) {
			mark(r.live, v.Targets()...)
		}
	}
}

// mark adds fns, and all that they may call, to a set.
func mark(set map[*program.Func]bool, fns ...*program.Func) {
	for _, fn := range fns {
		if set[fn] {
			continue
		}
		set[fn] = true
		for _, v := range fn.Values {
			if v.IsCall() {
				mark(set, v.Targets()...)
			}
		}
	}
}

func (r *Liveness) servedTypes() map[*program.Type]bool {
	served := map[*program.Type]bool{}
	for _, call := range r.Calls(model.Serve) {
		r.Slice(valueflow.Query{Ascend: true, Visit: func(s *valueflow.Step) bool {
			served[s.Value.Type.Deref()] = true
			return s.Value.Type.Kind == ir.Interface
		}}, valueflow.Ref{Value: call.Operand(call.Symbol.Row(model.Serve).Subject)})
	}
	return served
}

func (r *Liveness) entryEvidence(fn *program.Func, served map[*program.Type]bool) string {
	if fn.Pos().Line == 0 {
		return ""
	}
	params := fn.Params
	if recv := fn.Receiver(); recv != nil {
		params = params[1:]
		if token.IsExported(fn.Name()) && served[recv.Type.Deref()] {
			return "it is registered as an RPC method"
		}
	}
	if len(params) == 2 && params[1].Type.Is("net/http", "Request") && params[0].Type.Is("net/http", "ResponseWriter") {
		return "it is an HTTP handler"
	}
	if len(params) == 2 && len(fn.Results) == 2 && len(fn.Callers) == 0 && token.IsExported(fn.Name()) &&
		params[0].Type.IsContext() && strings.HasSuffix(params[1].Type.Name(), "Request") {
		return "it has the form of an RPC handler"
	}
	if len(fn.Callers) == 0 && fn.Receiver() != nil && calledByLibraries.In(fn.Name()) && len(r.Boxes(fn.Receiver().Type)) > 0 {
		return "a library calls it for each request"
	}
	for _, call := range fn.Callers {
		switch {
		case call.IsOpaque() && call.Timing() == model.Later:
			return "it is a callback given to " + call.CalleeName()
		case call.Mode&ir.Go != 0 && waitsFirst(fn):
			return "it runs in a goroutine that waits for an event"
		}
	}
	return ""
}

var calledByLibraries = words.Of("serve trip handle")

// isAPI leaves a function that its own package calls to those callers.
func isAPI(fn *program.Func) bool {
	return token.IsExported(fn.Name()) && fn.Pos().Line != 0 &&
		!slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return call.Func().Pkg == fn.Pkg && call.HasPos() })
}

func (r *Liveness) IsNamedForWidening(fn *program.Func) bool {
	return words.Widening.In(fn.Name()) && !building.Starts(fn.Name()) || r.declared.Gives("install", fn.Symbol)
}

var building = words.Of("with new")

// Pos returns where the entry starts.
func (e *Entry) Pos() ir.Position {
	if e.Loop != nil {
		if i := slices.IndexFunc(e.Loop.Header.Values, (*program.Value).HasPos); i >= 0 {
			return e.Loop.Header.Values[i].Pos()
		}
	}
	return e.Func.Pos()
}
