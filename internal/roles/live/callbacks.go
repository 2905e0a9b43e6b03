package live

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
)

// keeps reports whether a call out of the program may keep the functions that it is given.
func keeps(call *program.Value) bool { return call.IsOpaque() && call.Timing() == model.Later }

// weighCallback returns the evidence that a call out of the program runs fn on later events.
func weighCallback(fn *program.Func, call *program.Value) (c evidence.Case) {
	if !keeps(call) {
		return c
	}
	callee := call.CalleeName()
	if slices.ContainsFunc(call.Symbol.Rows, runsLater) {
		c.Add(evidence.KeptByModel, "it is a callback given to %s", callee)
		return c
	}
	if names.IsSubscription(call.Symbol.Base()) {
		c.Add(evidence.NamedSubscription, "it is a callback given to %s", callee)
	}
	if call.Mode&ir.Go != 0 || slices.ContainsFunc(call.Args, isDuration) {
		c.Add(evidence.Scheduled, "%s runs it in the background", callee)
	}
	if slices.ContainsFunc(fn.Params, IsPeer) {
		c.Add(evidence.HandlesRequests, "%s hands it a request", callee)
	}
	if slices.ContainsFunc(argumentsOf(fn), isEvent) {
		c.Add(evidence.TakesEvents, "%s calls it with data of its own", callee)
	}
	if call.Op == ir.Invoke && call.Symbol.Pkg != nil {
		c.Add(evidence.GivenToHost, "%s is implemented out of sight", callee)
	}
	return c
}

func runsLater(row *model.Row) bool {
	return row.Callbacks == model.Later || row.Effect == model.HostFunction || row.Effect == model.Expose
}

func isDuration(v *program.Value) bool { return v.Type.Is("time", "Duration") }

// isEvent reports whether a parameter can carry an event. A pointer to one of the program's own structs is assumed to be handed back, as to a functional option.
func isEvent(param *program.Value) bool {
	t := param.Type
	if t.Kind == ir.Pointer && !t.IsLibrary() {
		return false
	}
	return !t.IsContext() && len(param.Users()) > 0
}

// findGivenCallbacks finds the callbacks that live code gives to a function with no model.
// If they run at all, a tool may be running.
func (r *Liveness) findGivenCallbacks() {
	for found := true; found; {
		found = false
		for _, fn := range r.Funcs {
			if r.IsEntry(fn) || fn.Pos().Line == 0 {
				continue
			}
			if i := slices.IndexFunc(fn.Callers, r.mayKeepWhileLive); i >= 0 {
				found = true
				r.add(&Entry{Func: fn, Evidence: showing(evidence.GivenWhileLive, "live code gives it to "+fn.Callers[i].CalleeName())})
			}
		}
	}
}

// mayKeepWhileLive reports whether live code makes a call, with no model, that may keep the functions which it is given.
func (r *Liveness) mayKeepWhileLive(call *program.Value) bool {
	if !keeps(call) || len(call.Symbol.Rows) > 0 {
		return false
	}
	return r.IsLive(call)
}

// findStoredCallbacks finds the functions that are put in a field for a call that set-up does not make itself.
func (r *Liveness) findStoredCallbacks() {
	stored := map[*program.Func]bool{}
	for _, w := range r.Writes {
		last := w.Path.LastField()
		if last == nil || w.Value == nil || runsOnce(last.Head) {
			continue
		}
		for _, fn := range r.functionsIn(w.Value) {
			stored[fn] = true
		}
	}
	opening := program.NewSites(r.Calls(model.Listen, model.Dispatch, model.Attach)...)
	for _, fn := range r.Funcs {
		if !stored[fn] || r.IsEntry(fn) {
			continue
		}
		if isAwaited(fn) || slices.ContainsFunc(fn.Callers, r.isOrdinaryCall) {
			continue
		}
		// A function that main stores, that no live code calls, and that starts to listen is a subcommand: cobra.Command{Run: serve}.
		if opening.ReachedBy(fn) && isMadeAtStart(fn) && !slices.ContainsFunc(fn.Callers, r.IsLive) {
			r.mark(r.atStart, fn, areMadeOnce)
			continue
		}
		r.add(&Entry{Func: fn, Kind: Stored, Evidence: showing(evidence.KeptInField, "it is stored as a callback")})
	}
}

// isAwaited reports whether a literal always closes a channel that its parent waits on. A second close would panic, so the literal
// runs only once, and within that wait. It is thus a part of its parent, wherever it is stored.
func isAwaited(fn *program.Func) bool {
	if fn.Parent == nil {
		return false
	}
	channelOf := func(v *program.Value) *program.Value { return v.Args[0].Plain() }
	return slices.ContainsFunc(fn.Values, func(closing *program.Value) bool {
		if !closing.IsBuiltin("close") || closing.Block.Index > 0 {
			return false
		}
		return slices.ContainsFunc(fn.Parent.Values, func(v *program.Value) bool { return v.IsReceive() && channelOf(v) == channelOf(closing) })
	})
}

// functionsIn returns the functions that v may be, or be a list of.
func (r *Liveness) functionsIn(v *program.Value) (fns []*program.Func) {
	ref := valueflow.Ref{Value: v}
	t := v.Plain().Type
	if t.IsCollection() {
		ref.Path, t = r.Prepend(program.Elem, nil), t.Elem
	}
	if t == nil || t.Kind != ir.Signature {
		return nil
	}
	for _, l := range r.PointsTo(ref) {
		if o := l.Object; o.Kind == pointsto.Function && o.Site.Symbol.Func != nil {
			fns = append(fns, o.Site.Symbol.Func)
		}
	}
	return fns
}

// isOrdinaryCall reports whether a call shows its callee to be a helper or an option, and so no callback.
func (r *Liveness) isOrdinaryCall(call *program.Value) bool {
	if call.Op == ir.Call {
		return true
	}
	if r.IsLive(call) {
		return false
	}
	if r.atStart[call.Func()] && isMadeOnce(call) {
		return true
	}
	return r.PassesNewObject(call)
}

func runsOnce(field *program.Symbol) bool {
	return slices.ContainsFunc(field.Rows, func(row *model.Row) bool { return row.Callbacks == model.Once || row.Callbacks == model.Now })
}
