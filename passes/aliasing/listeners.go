package aliasing

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A listener is a call that takes requests, in a call stack that says where and for which handler.
type listener struct {
	*serving
	at    valueflow.Ref
	row   *model.Row
	ways  []*way
	seen  map[wayStep]bool
	proxy *program.Value // the call that makes a library's proxy, if it serves one

	seeksGuards bool
}

// A way is a chain of routers and middleware from a listener to one of its handlers.
type way struct {
	handler   *program.Func
	route     *program.Value // the last registration on it, if any
	isGuarded bool
}

type wayStep struct {
	way
	valueflow.Ref
}

func (v *serving) findListeners() (listeners []*listener) {
	for _, call := range v.Calls(model.Dispatch) {
		row := v.Row(call, nil, model.Dispatch)
		for queue := []valueflow.Ref{{Value: call}}; len(queue) > 0; queue = queue[1:] {
			at := queue[0]
			callers := slices.DeleteFunc(slices.Clone(valueflow.Outermost(at).Func().Callers), at.Frame.Has)
			if len(callers) > 0 && v.isShared(at) {
				for _, caller := range callers {
					queue = append(queue, v.Below(caller, at))
				}
				continue
			}
			listeners = append(listeners, &listener{serving: v, at: at, row: row})
		}
	}
	return listeners
}

// findWays lists the ways to the handlers. To tell which are guarded costs far more, and is seldom needed.
func (l *listener) findWays(seeksGuards bool) {
	l.ways, l.seen, l.seeksGuards = nil, map[wayStep]bool{}, seeksGuards
	for _, handler := range l.at.Value.Data(l.row) {
		l.resolve(l.at.With(handler), way{})
	}
}

// isShared reports whether a stack starts in a helper that is given its handler, and so may serve several.
func (v *serving) isShared(at valueflow.Ref) bool {
	fn := valueflow.Outermost(at).Func()
	return slices.ContainsFunc(slices.Concat(fn.Params, fn.FreeVars), func(p *program.Value) bool {
		if p.IsReceiver() {
			return false
		}
		return isHandlerType(p.Type.Deref()) || p.Type.Is("net/http", "Server")
	})
}

func isHandlerType(t *program.Type) bool {
	return t.HasMethod("ServeHTTP") || t.In(model.Handler)
}

// wayTo returns the way by which the listener's requests come to a grant with no guard, or nil. A route that is
// guarded on any way counts as guarded, since the other is then usually the choice of a setting.
func (l *listener) wayTo(g *grant) *way {
	if len(l.row.Data) == 0 {
		return l.acceptedWay(g)
	}
	for _, w := range l.ways {
		isGuarded := func(other *way) bool { return other.isGuarded && other.handler == w.handler && other.route == w.route }
		if w.handler == g.handler && !slices.ContainsFunc(l.ways, isGuarded) {
			return w
		}
	}
	return nil
}

// acceptedWay is wayTo for a loop that accepts connections: what is granted must be read from one of them.
func (l *listener) acceptedWay(g *grant) *way {
	if accepted := l.acceptsOf(g)[l.at.Value]; accepted != nil && !accepted.Passes(l.isReadUnderGuard) {
		return &way{handler: g.handler}
	}
	return nil
}

// acceptsOf returns, for each call that takes requests, the nearest step by which the data of a grant comes from it.
// One slice serves all the listeners.
func (v *serving) acceptsOf(g *grant) map[*program.Value]*valueflow.Step {
	return v.accepts.Get(g, func() map[*program.Value]*valueflow.Step {
		accepts := map[*program.Value]*valueflow.Step{}
		v.Slice(valueflow.Query{Derive: true, Ascend: true, Keys: true, Limit: stepsToPeers, Visit: func(s *valueflow.Step) bool {
			if site := s.Site(); accepts[site] == nil && v.Row(site, nil, model.Dispatch) != nil {
				accepts[site] = s
			}
			return true
		}}, g.data...)
		return accepts
	})
}

func (v *serving) isReadUnderGuard(s *valueflow.Step) bool {
	return s.Reader() != nil && v.isGuarded(s.With(s.Reader()))
}

// resolve adds the ways through a server, a router or a handler.
func (l *listener) resolve(handler valueflow.Ref, w way) {
	if l.seen[wayStep{w, handler}] {
		return
	}
	l.seen[wayStep{w, handler}] = true
	l.Slice(valueflow.Query{Heap: true, Ascend: true, Limit: stepsToPeers, Visit: func(s *valueflow.Step) bool {
		fn := s.Value.Type.Deref().Method("ServeHTTP")
		if s.Value.Op == ir.Closure || s.Value.Op == ir.Bound {
			fn = s.Value.Symbol.Func
		}
		if fn == nil || s.Path != nil {
			return true
		}
		l.enter(fn, s.Frame, w)
		return false
	}, Origin: func(s *valueflow.Step) { l.resolveLibrary(s, w) }}, handler)
}

// resolveLibrary adds the ways through an object that a library has made.
func (l *listener) resolveLibrary(origin *valueflow.Step, w way) {
	site, objects := origin.Site(), l.PointsTo(origin.Ref)
	if site.Op == ir.Bound {
		l.resolve(origin.With(site.Args[0]), w)
		return
	}
	// The handler that a library wraps is served too, but perhaps only to those whom it has authenticated.
	if site.IsOpaque() {
		wrapped := w
		wrapped.isGuarded = w.isGuarded || site.Symbol == nil || site.Symbol.Path != "net/http"
		for _, arg := range site.Arguments() {
			if isHandlerType(arg.Type) {
				l.resolve(origin.With(arg), wrapped)
			}
		}
	}
	isNil := site.Op == ir.Const && origin.From == nil
	isDefault := site.Op == ir.Global && site.Symbol.Is("net/http", "DefaultServeMux")
	usesDefault := isNil || isDefault
	handlers := l.fieldsOf(objects, model.Route, origin.Frame)
	for _, handler := range handlers {
		l.resolve(handler, w)
	}
	if site.Type.Is("net/http", "Server") {
		usesDefault = len(handlers) == 0
	}
	if l.Row(site, nil, model.Proxy) != nil {
		l.enterProxy(site, w)
	}
	isOwn := func(call *program.Value, row *model.Row) bool {
		if router := call.Operand(row.Subject); router != nil {
			return l.PointsTo(valueflow.Ref{Value: router}).Overlaps(objects)
		}
		return usesDefault
	}
	for _, call := range l.Calls(model.Middleware) {
		if row := l.Row(call, nil, model.Middleware); isOwn(call, row) && l.mayAuthenticate(call.Data(row)[0]) {
			w.isGuarded = true
		}
	}
	for _, call := range l.Calls(model.Route) {
		if row := l.Row(call, nil, model.Route); isOwn(call, row) {
			w.route = call
			l.resolve(valueflow.Ref{Value: call.Data(row)[0], Frame: origin.Frame.Of(call.Func())}, w)
		}
	}
}

// enterProxy adds the callbacks of a proxy library. They are not registered on the proxy itself, so all of that library count.
func (l *listener) enterProxy(maker *program.Value, w way) {
	l.proxy = maker
	for _, call := range l.Calls(model.Relay) {
		if call.Symbol.Path != maker.Symbol.Path {
			continue
		}
		w.route = call
		for _, callback := range call.Callbacks() {
			l.enter(callback, nil, w)
		}
	}
}

// fieldsOf returns what is stored in those fields of some objects that have an effect.
func (v *serving) fieldsOf(objects pointsto.Set, effect model.Effect, f *program.Frame) (values []valueflow.Ref) {
	for _, w := range v.Settings(effect) {
		if w.Value != nil && slices.ContainsFunc(v.Written(w, nil), func(l *pointsto.Location) bool { return objects.Has(l.Parent) }) {
			values = append(values, valueflow.Ref{Value: w.Value, Frame: f.Of(w.At.Func())})
		}
	}
	return values
}

// enter adds a handler, and the ways through the calls by which it hands its request on. Maker is the stack in which it was made.
func (l *listener) enter(fn *program.Func, maker *program.Frame, w way) {
	w.handler = fn
	id := wayStep{w, valueflow.Ref{Frame: maker}}
	if l.seen[id] {
		return
	}
	l.seen[id] = true
	l.ways = append(l.ways, &w)
	for _, call := range fn.Values {
		if !call.IsCall() || !takesRequest(call) {
			continue
		}
		next := way{route: w.route, isGuarded: w.isGuarded}
		if l.seeksGuards && !next.isGuarded {
			next.isGuarded = l.isGuarded(valueflow.Ref{Value: call})
		}
		switch {
		case !isForward(call):
			for _, callee := range call.Callees() {
				l.enter(callee, nil, next)
			}
		case fn.Parent != nil:
			l.resolve(valueflow.Ref{Value: call.Args[0], Frame: maker}, next)
		default:
			l.resolve(valueflow.Ref{Value: call.Args[0]}, next)
		}
	}
}

// takesRequest reports whether a call is given a request and the means to answer it.
func takesRequest(call *program.Value) bool {
	has := func(class model.Class) bool {
		return slices.ContainsFunc(call.Arguments(), func(arg *program.Value) bool { return arg.Type.In(class) })
	}
	return has(model.Request) && has(model.Connection)
}

// isForward reports whether a call hands a request to a handler that is a value, as middleware and routers do.
func isForward(call *program.Value) bool {
	if !takesRequest(call) || len(call.Arguments()) != 2 {
		return false
	}
	if call.Op != ir.Call {
		return true
	}
	return call.IsOpaque() && call.Mode&ir.Receiver != 0
}
