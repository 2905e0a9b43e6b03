package aliasing

import (
	"go/token"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// An access is a way by which tool code gets at a location, or at a function that it can call.
type access struct {
	location *pointsto.Location // with fn, its receiver, or nil
	fn       *program.Func
	typ      *program.Type // of what lies at the location
	writable bool          // the tool has the location itself, and not a copy of its content
	received bool          // it is an element of a channel

	from     *access
	text     string         // what the tool appends to the expression of from
	ref      valueflow.Ref  // the same, as a part of one of the runtime's values
	site     *program.Value // the hand-over or return that gives it away
	supplier *program.Value // for the value of a context, the call of the helper that puts it there
}

// String spells the access as the tool would.
func (a *access) String() string {
	if a.from == nil {
		return a.text
	}
	return a.from.String() + a.text
}

// then returns an access that goes on from a.
func (a *access) then(text string) access {
	return access{from: a, text: text, ref: a.ref, site: a.site}
}

// A state is an access, whatever the way to it.
type state struct {
	location *pointsto.Location
	fn       *program.Func
	typ      *program.Type
	writable bool
}

// A reacher walks the points-to graph as another package could: through exported fields and
// methods, elements, type assertions, function values, and the values of contexts.
type reacher struct {
	*surface
	queue     []*access
	seen      map[state]bool
	skipped   map[state]bool          // another walk has found nothing from these
	results   map[*program.Value]bool // those that are the same for every receiver, and have been added
	receivers map[*program.Func]pointsto.Set
}

func (s *surface) newReacher(skipped map[state]bool) *reacher {
	return &reacher{surface: s, seen: map[state]bool{}, skipped: skipped, results: map[*program.Value]bool{}, receivers: map[*program.Func]pointsto.Set{}}
}

// walk visits, nearest first, each state that is new to r and that a tool can reach from a value which it is
// given at site. It ends if visit returns false.
func (r *reacher) walk(given, site *program.Value, visit func(*access) bool) {
	r.addValue(access{text: given.String(), site: site}, given)
	for budget := r.NewBudget(site.Func()); len(r.queue) > 0 && budget.Spend(1); r.queue = r.queue[1:] {
		a := r.queue[0]
		if !visit(a) {
			return
		}
		if a.fn != nil {
			r.expandCall(a)
		} else {
			r.expandLocation(a)
		}
	}
}

func (r *reacher) add(a access) {
	id := state{a.location, a.fn, a.typ, a.writable}
	if a.location == nil && a.fn == nil {
		return
	}
	if r.seen[id] || r.skipped[id] {
		return
	}
	r.seen[id] = true
	r.queue = append(r.queue, &a)
}

// addValue goes on from one of the runtime's values.
func (r *reacher) addValue(a access, v *program.Value) {
	a.ref = valueflow.Ref{Value: v}
	if isDynamic(v.Type) {
		r.addBoxes(a, v.Plain().Type, r.Pointers.Boxes(v))
	} else {
		r.addReferents(a, v.Type, r.PointsTo(a.ref))
	}
}

func isDynamic(t *program.Type) bool { return t.Kind == ir.Interface || t.Kind == ir.TypeParam }

// addBoxes goes on with what an interface of type t holds, since a tool can assert any type.
func (r *reacher) addBoxes(a access, t *program.Type, boxes []pointsto.Boxed) {
	if t.IsContext() {
		r.addContext(a)
		return
	}
	for _, box := range boxes {
		switch {
		case isDynamic(box.Type):
		case box.Bare && box.Type.Kind == ir.Struct && t.Kind != ir.TypeParam:
			// A library's container holds a struct by a pointer.
			a.location, a.typ, a.writable = box.Set[0], box.Type, true
			r.add(a)
		default:
			r.addReferents(a, box.Type, box.Set)
		}
	}
}

func (r *reacher) addContext(a access) {
	for _, put := range r.valuesIn(a.ref) {
		next := a.then(".Value(…)")
		next.site, next.supplier = put.site, put.supplier
		r.addValue(next, put.value)
	}
}

// addReferents goes on from a value of type t that has the points-to set.
func (r *reacher) addReferents(a access, t *program.Type, set pointsto.Set) {
	if t.In(model.Immutable) && t.Kind != ir.Pointer {
		return
	}
	for _, l := range set {
		switch t.Kind {
		case ir.Struct, ir.Array:
			a.location, a.typ, a.writable = l, t, false
			r.add(a)
			continue
		case ir.Pointer:
			a.location, a.typ, a.writable = l, t.Elem, true
			r.add(a)
			continue
		case ir.UnsafePointer:
			if a.location, a.typ, a.writable = l, l.Type, true; l.Type != nil {
				r.add(a)
			}
		case ir.Map:
			r.addPart(a, l, program.Elem, t.Elem, true)
			r.addPart(a, l, program.Key, t.Key, false)
		case ir.Slice:
			r.addPart(a, l, program.Elem, t.Elem, true)
		case ir.Chan:
			element := a
			element.received = true
			r.addPart(element, l, program.Elem, t.Elem, false)
		case ir.Signature:
			r.addFunction(a, l.Object)
		}
		r.addMethods(a, l, t, false)
	}
}

// addPart goes on with a field, the elements or the keys of whole.
func (r *reacher) addPart(a access, whole *pointsto.Location, step *program.Symbol, t *program.Type, writable bool) {
	if t == nil {
		return
	}
	// A scalar matters only if it is policy, and then the program has mentioned it.
	if a.location = whole.Part(step); a.location == nil && !t.IsBasic() {
		a.location = r.Pointers.Select(whole, step)
	}
	a.typ, a.writable, a.ref.Path = t, writable, r.Append(a.ref.Path, step)
	a.text += r.Prepend(step, nil).String()
	r.add(a)
}

func (r *reacher) addFunction(a access, o *pointsto.Object) {
	if o.Kind != pointsto.Function || o.Site.Symbol.Func == nil {
		return
	}
	r.add(access{fn: o.Site.Symbol.Func, from: a.from, text: a.text + "()", ref: a.ref, site: a.site})
}

// addMethods goes on with the methods of the t at l. Those with a pointer receiver would change only a copy,
// unless l is writable, but a copy shares the maps and slices within.
func (r *reacher) addMethods(a access, l *pointsto.Location, t *program.Type, writable bool) {
	for _, m := range t.Methods {
		if m.Symbol == nil || m.Symbol.Func == nil || !token.IsExported(m.Name) {
			continue
		}
		fn := m.Symbol.Func
		r.receivers[fn] = append(r.receivers[fn], l)
		r.add(access{location: l, fn: fn, writable: writable, from: a.from, text: a.text + "." + m.Name + "()", ref: a.ref, site: a.site})
	}
}

func (r *reacher) expandLocation(a *access) {
	next, l, t := a.then(""), a.location, a.typ
	switch {
	case t.In(model.ScriptTable) && t.Kind == ir.Struct:
		r.addPart(next, l, program.Elem, anything, true)
	case t.In(model.Cell) && t.Kind == ir.Struct, isDynamic(t):
		r.addBoxes(next, t, r.Pointers.BoxesAt(l))
	case t.Kind == ir.Struct:
		for _, field := range t.Fields {
			if isVisible(field) {
				r.addPart(next, l, field, field.Type, a.writable)
			}
		}
		r.addMethods(next, l, t, a.writable)
	case t.Kind == ir.Array:
		r.addPart(next, l, program.Elem, t.Elem, a.writable)
		r.addMethods(next, l, t, a.writable)
	case t.IsBasic():
		r.addMethods(next, l, t, a.writable)
	default:
		r.addReferents(next, t, r.Pointers.Content(l))
	}
}

// anything stands for the type of what a script's table holds.
var anything = &program.Type{Kind: ir.Interface}

// isVisible reports whether another package can name a field, or the fields that it promotes.
func isVisible(field *program.Symbol) bool {
	if token.IsExported(field.Base()) {
		return true
	}
	return field.Base() == field.Type.Name() && field.Type.Deref().Kind == ir.Struct
}

// expandCall goes on with what a function returns, and with what it passes to a callback of the tool's, as an iterator does.
func (r *reacher) expandCall(call *access) {
	for _, ret := range call.fn.Returns {
		next := call.then("")
		if ret.HasPos() {
			next.site = ret
		}
		for _, result := range ret.Args {
			r.addResult(next, call, result)
		}
	}
	for _, v := range call.fn.Values {
		if v.Op != ir.Apply || v.Args[0].Plain().Op != ir.Param {
			continue
		}
		next := call.then("[i]")
		next.site = v
		for _, arg := range v.Arguments() {
			r.addResult(next, call, arg)
		}
	}
}

func (r *reacher) addResult(a access, call *access, v *program.Value) {
	switch {
	case v.Op == ir.Const || v.Type.IsBasic() || v.Type.IsError():
	case v.Type.IsReference():
		a.ref = valueflow.Ref{Value: v}
		r.addReferents(a, v.Type, r.referents(a.ref, call))
	case !r.results[v]:
		r.results[v] = true
		r.addValue(a, v)
	}
}

// isOfOtherReceiver reports whether an access gets to its location only because the
// result of a method on the way stands for its results on all receivers.
func (r *reacher) isOfOtherReceiver(a *access) bool {
	for call := a.from; call != nil; call = call.from {
		if call.fn == nil || call.location == nil {
			continue
		}
		all := r.PointsTo(valueflow.Ref{Value: call.fn.Receiver()})
		if !r.Pointers.Leads(r.receivers[call.fn], a.location) && r.Pointers.Leads(all, a.location) {
			return true
		}
	}
	return false
}
