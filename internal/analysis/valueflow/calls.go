package valueflow

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// Targets returns the functions that a call may run, narrowed by what its call stack passes down.
func (g *Graph) Targets(call Ref) []*program.Func {
	targets := call.Value.Targets()
	if len(targets) < 2 || call.Value.Op == ir.Call {
		return targets
	}
	callee := g.Argument(call.Arg(0)).Value
	var exact *program.Func
	switch {
	case callee.Op == ir.Closure || callee.Op == ir.Bound:
		exact = callee.Symbol.Func
	case call.Value.Op == ir.Invoke:
		exact = callee.Type.Method(call.Value.Symbol.Base())
	}
	if slices.Contains(targets, exact) {
		return []*program.Func{exact}
	}
	return targets
}

// Argument follows a value up its call stack for as long as it is merely passed along.
func (g *Graph) Argument(r Ref) Ref {
	for {
		plain := r.Value.Plain()
		if plain.Func() != r.Value.Func() {
			r.Frame = r.Frame.Of(plain.Func())
		}
		r.Value = plain
		if plain.Op != ir.Param || r.Frame == nil || r.Frame.Call.IsOpaque() {
			return r
		}
		arg := r.Frame.Call.ArgumentFor(plain)
		if arg == nil {
			return r
		}
		r.Value, r.Frame = arg, r.Frame.Caller
	}
}

func (w *slicer) expandCall(s *Step) {
	call, result := s.Value.Source()
	if call.IsOpaque() {
		w.expandLibraryCall(s, call, result)
		return
	}
	for _, callee := range w.Targets(s.With(call)) {
		w.expandReturns(s, Same, call, callee, result, s.Path)
	}
}

func (w *slicer) expandReturns(s *Step, via Via, call *program.Value, callee *program.Func, result int, path *Path) {
	if result >= len(callee.Results) {
		return
	}
	inside := s.next(via, Ref{Path: path})
	if !w.enter(&inside, s, s.With(call), callee, result) {
		return
	}
	for _, ret := range callee.Returns {
		inside.Value, inside.read = ret.Args[result], ret
		w.enqueue(inside)
	}
	if w.Control && len(callee.Returns) > 1 {
		for _, c := range w.choicesOf(callee, result) {
			next := s.deciding(inside.Frame, c)
			next.in = inside.in
			w.enqueue(next)
		}
	}
}

func (w *slicer) expandLibraryCall(s *Step, call *program.Value, result int) {
	described, identical := false, false
	for _, row := range w.Rows(call, s.Frame) {
		if (row.Source == model.Stable || row.Source == model.Opaque) && (w.Derive || len(row.Same) == 0) {
			w.origin(s)
			return
		}
		if row.Effect == model.ContextGet {
			w.expandContextValue(s, call.Operand(row.Key))
			return
		}
		for i, f := range slices.Concat(row.Same, row.Derived) {
			if f.To.Kind == model.Result && f.To.Index == result {
				described = true
				identical = w.expandFlow(s, s.With(call), f, i >= len(row.Same)) || identical
			}
		}
		if w.Keys && row.Effect == model.Lookup && described {
			w.move(s, Selects, s.With(call.Operand(row.Key)), call)
		}
	}
	for _, callback := range call.Targets() {
		if !described && handsBack(call, callback, result) {
			w.expandReturns(s, Same, call, callback, result, s.Path)
			identical = true
		}
	}
	if !identical || call.IsBuiltin("append") && s.Path == nil && (w.Heap || call.Args[0].Op != ir.Load) {
		w.origin(s)
	}
	if described || identical || !w.derives(s) {
		return
	}
	for _, arg := range call.Args {
		if !arg.Type.IsContext() {
			w.move(s, Computed, s.With(arg), call)
		}
	}
	for _, callback := range call.Targets() {
		w.expandReturns(s, Computed, call, callback, 0, nil)
	}
}

// handsBack reports whether a library call returns the object that its callback does, as singleflight's Do does.
func handsBack(call *program.Value, callback *program.Func, result int) bool {
	t := call.ResultTypes()[result]
	return refers(t) && !t.IsError() && result < len(callback.Results) && callback.Results[result] == t
}

// expandFlow steps against one flow of a model, and reports whether that accounts for the memory of interest.
func (w *slicer) expandFlow(s *Step, call Ref, f model.Flow, derived bool) bool {
	path, step, via := s.Path, program.Elem, Same
	switch {
	case derived:
		path, via = nil, Computed
	case f.To.Elem && path != nil && !program.IsField(path.Head):
		path, step = path.Rest, path.Head
	case f.To.Elem:
		path, via = nil, Computed
	}
	if via == Computed && !w.derives(s) {
		return false
	}
	if container := call.Value.Operand(f.From); container != nil && f.From.Elem && via == Same && path.Len() <= maxPath {
		path = w.intoElement(container.Type, step, path)
		if w.Row(call.Value, call.Frame, model.Flatten) != nil {
			path = w.Prepend(program.Elem, path)
		}
	}
	for _, from := range call.Value.Operands(f.From) {
		next := s.next(via, Ref{from, call.Frame, path})
		next.read, next.loaded = call.Value, path == nil && from.Mode&ir.Address != 0
		w.enqueue(next)
	}
	return via == Same
}

// expandContextValue steps to what any context is given under the same key.
func (w *slicer) expandContextValue(s *Step, key *program.Value) {
	found := false
	for _, put := range w.effects[model.ContextPut] {
		if row := put.Symbol.Row(model.ContextPut); program.SameKey(key, put.Operand(row.Key)) {
			found = true
			for _, value := range put.Data(row) {
				w.move(s, Same, Ref{Value: value, Path: s.Path}, put)
			}
		}
	}
	if !found {
		w.origin(s)
	}
}

func (w *slicer) expandParam(s *Step) {
	param := s.Value
	fn := param.Func()
	if s.Frame != nil {
		w.leave(s)
		return
	}
	if !w.Ascend || s.final {
		w.origin(s)
		return
	}
	calls, known := fn.Callers, false
	if owner := s.Path.firstOwner(); owner != nil {
		calls, known = param.CallersPassing(owner)
	}
	for _, call := range calls {
		known = w.expandArgument(s, call, nil) && call.Func() != fn || known
	}
	if !known && param.IsReceiver() {
		known = w.expandReceivers(s, nil)
	}
	if !known {
		w.origin(s)
	}
}

// expandArgument steps to what one call passes for a parameter, and reports whether that is in sight.
func (w *slicer) expandArgument(s *Step, call *program.Value, caller *program.Frame) bool {
	if !call.IsOpaque() {
		if arg := call.ArgumentFor(s.Value); arg != nil {
			next := s.next(Same, Ref{arg, caller, s.Path})
			next.read = call
			w.enqueue(next)
			return true
		}
	}
	if s.Value.IsReceiver() {
		return w.expandReceivers(s, caller)
	}
	if !call.IsOpaque() || call.Timing() != model.Now {
		return false
	}
	index := int(s.Value.Int())
	if s.Value.Func().Receiver() != nil {
		index--
	}
	for _, row := range w.Rows(call, caller) {
		for i, f := range slices.Concat(row.Same, row.Derived) {
			if f.To.Kind == model.Callback && f.To.Index == index {
				w.expandFlow(s, Ref{Value: call, Frame: caller}, f, i >= len(row.Same))
				return true
			}
		}
		if row.Yields.Kind == model.Callback {
			return false
		}
	}
	// Otherwise the library hands the callback the elements of its first operand.
	w.move(s, Same, Ref{call.Args[0], caller, w.Prepend(program.Elem, s.Path)}, call)
	return true
}

// expandReceivers steps to the values that a method is bound to, or that libraries may call it on.
func (w *slicer) expandReceivers(s *Step, caller *program.Frame) bool {
	sites := slices.DeleteFunc(slices.Clone(s.Value.Func().Makers), func(v *program.Value) bool { return v.Op != ir.Bound })
	if len(sites) == 0 {
		sites = w.Boxes(s.Value.Type)
	}
	for _, site := range sites {
		w.move(s, Same, Ref{site.Args[0], caller.Of(site.Func()), s.Path}, nil)
	}
	// A method that boxes its own receiver shows nothing of where that comes from, unless the box is how it is called.
	return slices.ContainsFunc(sites, func(site *program.Value) bool {
		return site.Op == ir.Bound || !site.Args[0].Plain().IsReceiver() ||
			slices.ContainsFunc(site.Type.Methods, func(m program.Method) bool { return m.Name == s.Value.Func().Name() })
	})
}
