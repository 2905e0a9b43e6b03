package roles

import (
	"go/token"
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
	"github.com/policylint/policylint/internal/words"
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
func (r *Roles) IsLive(v *program.Value) bool {
	return r.live[v.Func()] || slices.ContainsFunc(r.entriesOf[v.Func()], func(e *Entry) bool { return e.Covers(v) })
}

// IsEntry reports whether the whole of fn is a live entry point.
func (r *Roles) IsEntry(fn *program.Func) bool {
	return slices.ContainsFunc(r.entriesOf[fn], func(e *Entry) bool { return e.Loop == nil && !e.API })
}

func (r *Roles) findEntries() {
	r.entriesOf, r.live = map[*program.Func][]*Entry{}, map[*program.Func]bool{}
	r.stored = map[*program.Value]*program.Symbol{}
	served := r.servedTypes()
	startup := r.startupFuncs()
	waits := map[*program.Func]bool{}
	for _, fn := range r.Funcs {
		if why := r.entryEvidence(fn, served); why != "" {
			r.addEntry(&Entry{Func: fn, Evidence: why})
		} else if r.isStoredCallback(fn, startup) {
			r.addEntry(&Entry{Func: fn, Stored: true, Evidence: "it is stored as a callback"})
		} else if isAPI(fn) && r.isNamedForWidening(fn) {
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

func (r *Roles) addEntry(e *Entry) {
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

// startupFuncs returns the functions that main and the initializers may call.
func (r *Roles) startupFuncs() map[*program.Func]bool {
	set := map[*program.Func]bool{}
	for _, fn := range r.Funcs {
		if fn.IsStart() {
			mark(set, fn)
		}
	}
	return set
}

func (r *Roles) servedTypes() map[*program.Type]bool {
	served := map[*program.Type]bool{}
	for _, call := range r.Calls(model.Serve) {
		r.Walk(flow.Query{Ascend: true, Visit: func(s *flow.Step) bool {
			served[s.Value.Type.Deref()] = true
			return s.Value.Type.Kind == ir.Interface
		}}, flow.Ref{Value: call.Operand(call.Symbol.Row(model.Serve).Subject)})
	}
	return served
}

func (r *Roles) entryEvidence(fn *program.Func, served map[*program.Type]bool) string {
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
		case call.Mode&ir.Go != 0 && r.waitsFirst(fn):
			return "it runs in a goroutine that waits for an event"
		}
	}
	return ""
}

var calledByLibraries = words.Of("serve trip handle")

// waitsFirst reports whether fn starts by waiting, outside any loop.
func (r *Roles) waitsFirst(fn *program.Func) bool {
	return slices.ContainsFunc(fn.Blocks[0].Values, func(v *program.Value) bool {
		return v.IsReceive() || v.Op == ir.Select && v.Int() == 1
	})
}

// isStoredCallback reports whether fn is put in a field for a call that start-up does not make itself.
func (r *Roles) isStoredCallback(fn *program.Func, startup map[*program.Func]bool) bool {
	for _, maker := range fn.Makers {
		if field := r.storedIn(maker, 2); field != nil && !r.runsOnce(field) {
			return !slices.ContainsFunc(fn.Callers, func(call *program.Value) bool {
				return call.Op == ir.Call || startup[call.Func()] && !r.isCalledBack(call.Func(), 3)
			})
		}
	}
	return false
}

// isCalledBack reports whether fn, or a near caller, is a handler, a goroutine or a loop.
func (r *Roles) isCalledBack(fn *program.Func, depth int) bool {
	return slices.ContainsFunc(fn.Callers, func(call *program.Value) bool {
		loop := call.Block.Loop()
		return call.Mode&ir.Go != 0 || loop != nil && loop.Open || depth > 0 && r.isCalledBack(call.Func(), depth-1)
	})
}

func (r *Roles) runsOnce(field *program.Symbol) bool {
	return slices.ContainsFunc(field.Rows, func(row *model.Row) bool { return row.Callbacks == model.Once || row.Callbacks == model.Now })
}

// storedIn returns the field that a func value is stored in, by its function or by one that it is passed to.
func (r *Roles) storedIn(v *program.Value, depth int) *program.Symbol {
	field, known := r.stored[v]
	if !known {
		r.stored[v] = nil
		field = r.findStore(v, depth)
		r.stored[v] = field
	}
	return field
}

func (r *Roles) findStore(v *program.Value, depth int) *program.Symbol {
	for _, user := range v.Users() {
		var field *program.Symbol
		switch {
		case user.Op == ir.Copy, user.Op == ir.Box, user.IsBuiltin("append"):
			field = r.storedIn(user, depth)
		case user.Op == ir.Store || user.Op == ir.Update:
			w := r.WritesBy(user)[0]
			if last := w.Path.LastField(); last != nil && w.Value == v {
				field = last.Head
			} else if w.IsLocal() && w.Value == v && w.Root.Type.Deref().Kind == ir.Array {
				field = r.storedIn(w.Root, depth)
			}
		case user.IsCall() && depth > 0:
			for _, callee := range user.Callees() {
				for _, param := range callee.Params {
					if field == nil && user.ArgumentFor(param) == v {
						field = r.storedIn(param, depth-1)
					}
				}
			}
		case user.Op == ir.Return && depth > 0:
			for _, call := range user.Func().Callers {
				if field == nil && call.Op == ir.Call && call.Type.Kind == ir.Signature {
					field = r.storedIn(call, depth-1)
				}
			}
		}
		if field != nil {
			return field
		}
	}
	return nil
}

// isAPI leaves a function that its own package calls to those callers.
func isAPI(fn *program.Func) bool {
	return token.IsExported(fn.Name()) && fn.Pos().Line != 0 &&
		!slices.ContainsFunc(fn.Callers, func(call *program.Value) bool { return call.Func().Pkg == fn.Pkg && call.HasPos() })
}

func (r *Roles) isNamedForWidening(fn *program.Func) bool {
	return words.Widening.In(fn.Name()) && !building.Starts(fn.Name()) || r.declared.gives("install", fn.Symbol)
}

var building = words.Of("with new")

func (r *Roles) isEventLoop(l *program.Loop, waits map[*program.Func]bool) bool {
	if !l.Open {
		return false
	}
	sleeps, leaves := false, false
	for _, b := range l.Blocks {
		leaves = leaves || slices.ContainsFunc(b.Succs, func(s *program.Block) bool { return !l.Contains(s) })
		for _, v := range b.Values {
			if r.Row(v, nil, model.Sleep) != nil {
				sleeps = true
			} else if r.waits(v, waits) {
				return true
			}
		}
	}
	// A loop that sleeps and can end is a retry, unless it has a goroutine to itself.
	return sleeps && (!leaves || slices.ContainsFunc(l.Header.Func.Callers, (*program.Value).IsConcurrent))
}

// waits reports whether an instruction may block until something outside happens.
func (r *Roles) waits(v *program.Value, known map[*program.Func]bool) bool {
	switch {
	case v.IsReceive() || v.Op == ir.Select:
		return true
	case !v.IsCall() || v.Mode&ir.Go != 0:
		return false
	case r.Row(v, nil, model.Wait) != nil:
		return true
	case r.Row(v, nil, model.Next) != nil:
		return !r.IsStatic(flow.Ref{Value: v.Operand(v.Symbol.Row(model.Next).Subject)})
	case v.IsOpaque():
		return waiting.Starts(CalledName(v))
	}
	for _, callee := range v.Callees() {
		if _, ok := known[callee]; !ok {
			known[callee] = false
			known[callee] = slices.ContainsFunc(callee.Values, func(v *program.Value) bool { return r.waits(v, known) })
		}
		if known[callee] {
			return true
		}
	}
	return false
}

// IsStatic reports whether a reader gives out a file or bytes in memory, not messages that arrive over time.
func (r *Roles) IsStatic(reader flow.Ref) bool {
	return !slices.ContainsFunc(r.NearOrigins(reader), r.mayBeStream)
}

func (r *Roles) mayBeStream(origin *flow.Step) bool {
	switch site, t := origin.Site(), origin.Value.Type; {
	case site.Op == ir.Param && origin.Path == nil:
		// A reader that is not also written to is most often a file.
		isPlainReader := t.IsLibrary() && t.Deref().Symbol.Path == "io" && !strings.HasPrefix(t.Name(), "ReadWrite")
		return !isPlainReader && !t.In(model.File)
	case site.Op == ir.Call:
		return r.Row(site, nil, model.Open, model.Create, model.Memfd) == nil && site.Symbol.Path != "strings" && site.Symbol.Path != "bytes"
	default:
		return site.Op != ir.Const && site.Op != ir.Alloc
	}
}

// waiting names calls that block for the next event.
var waiting = words.Of("recv receive accept poll watch")
