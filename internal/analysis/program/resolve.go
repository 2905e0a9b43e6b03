package program

import (
	"fmt"
	"slices"

	"github.com/policylint/policylint/internal/ir"
)

// Resolve settles the targets of dynamic calls, from the types and functions
// that flow into each interface, func value, field and kind of container.
func (p *Program) Resolve() {
	p.cutExits()
	r := &resolver{nodes: map[place]*node{}, boxed: map[*Type]bool{}}
	for v := range p.Values() {
		r.constrain(v)
	}
	// Whatever was once put in an empty interface may come back out of one.
	for _, assertion := range r.assertions {
		for _, t := range p.Types {
			if r.boxed[t] && t.Implements(assertion.ResultTypes()[0]) {
				r.add(r.value(assertion), label{typ: t})
			}
		}
	}
	r.solve()

	// What VTA settled within each package fills the gaps.
	var unsettled []handover
	for _, fn := range p.Funcs {
		for _, edge := range fn.lowered.Edges {
			call, callee := fn.Values[edge.Call], p.symbolAt(fn.Pkg, edge.Callee).Func
			if len(call.Callees()) == 0 {
				unsettled = append(unsettled, handover{call, callee})
			}
		}
	}
	for _, edge := range unsettled {
		r.bind(edge.call, edge.fn)
	}
	r.solve()
	r.settleLibraryCalls()
	r.recordCallbacks()
}

// A label is a dynamic type or a function.
type label struct {
	typ     *Type
	fn      *Symbol
	unbound bool // an interface's method, which takes its receiver as an argument
}

// A place is a value, a result, a field or variable, or the elements of all containers of a type.
type place struct {
	value  *Value
	symbol *Symbol
	index  int
	elem   *Type
	shape  string // in place of elem, for an unnamed func type
}

type node struct {
	labels []label
	has    map[label]bool
	done   int // how many labels have been passed on
	succs  []*node
	calls  []*Value // dynamic calls of this node
	given  []*Value // calls that take it as an argument
	bound  []*Value // calls of a method value that has this node as its receiver
	method string
}

type resolver struct {
	nodes      map[place]*node
	queue      []*node
	boxed      map[*Type]bool
	assertions []*Value
	handed     []handover
	applied    []*Value // calls of a func value that may be a library's function
}

// A handover is a function among the arguments of a call, which matters if the call stays opaque.
type handover struct {
	call *Value
	fn   *Func
}

func isDynamic(t *Type) bool {
	return t.Kind == ir.Signature || t.Kind == ir.TypeParam || t.Kind == ir.Interface && !t.IsError()
}

func (r *resolver) node(p place) *node {
	n := r.nodes[p]
	if n == nil {
		n = new(node)
		r.nodes[p] = n
	}
	return n
}

func (r *resolver) value(v *Value) *node { return r.node(place{value: v}) }

// cell returns the node for what an address points to.
func (r *resolver) cell(addr *Value) *node {
	switch addr = addr.Binding(); addr.Op {
	case ir.Field, ir.Global:
		return r.node(place{symbol: addr.Symbol})
	case ir.Alloc:
		return r.value(addr)
	case ir.Index:
		return r.elements(addr.Args[0].Type)
	}
	return r.elements(addr.Type)
}

func (r *resolver) elements(container *Type) *node {
	if container.Kind == ir.Pointer && container.Elem.Kind == ir.Array {
		container = container.Elem
	}
	if elem := container.Elem; elem != nil && elem.Kind == ir.Signature && elem.Symbol == nil {
		return r.node(place{shape: spell(elem)})
	}
	return r.node(place{elem: container.Elem})
}

// spell returns a text that equal types share, although unnamed func types are not canonical.
func spell(t *Type) string {
	switch {
	case t == nil:
		return ""
	case t.Symbol != nil:
		return t.Symbol.ID()
	}
	text := fmt.Sprint(t.Kind, "(", spell(t.Key), ",", spell(t.Elem))
	for _, part := range t.Parts {
		text += "," + spell(part)
	}
	return text + ")"
}

func (r *resolver) add(n *node, l label) {
	if n.has[l] {
		return
	}
	if n.has == nil {
		n.has = map[label]bool{}
	}
	n.has[l] = true
	if n.labels = append(n.labels, l); len(n.labels) == n.done+1 {
		r.queue = append(r.queue, n)
	}
}

func (r *resolver) flow(from, to *node) {
	from.succs = append(from.succs, to)
	for _, l := range from.labels[:from.done] {
		r.add(to, l)
	}
}

// pass makes the value from flow to a node. A concrete value passed for a type parameter brings its type.
func (r *resolver) pass(from *Value, to *node) {
	if isDynamic(from.Type) {
		r.flow(r.value(from), to)
	}
	if t := from.Type.Deref(); t.Kind != ir.Interface && len(t.Methods) > 0 {
		r.add(to, label{typ: t})
	}
}

func (r *resolver) constrain(v *Value) {
	switch v.Op {
	case ir.Call, ir.Invoke, ir.Apply:
		r.constrainCall(v)
	case ir.Store, ir.Update, ir.Send:
		if stored := v.Args[len(v.Args)-1]; isDynamic(stored.Type) && v.Op == ir.Store {
			r.flow(r.value(stored), r.cell(v.Args[0]))
		} else if isDynamic(stored.Type) {
			r.flow(r.value(stored), r.elements(v.Args[0].Type))
		}
	case ir.Return:
		for i, result := range v.Args {
			if isDynamic(result.Type) {
				r.flow(r.value(result), r.node(place{symbol: v.Func().Symbol, index: i}))
			}
		}
	case ir.Box:
		r.boxed[v.Args[0].Type.Deref()] = true
		if len(v.Type.Methods) > 0 || v.Args[0].Type.Kind == ir.Signature {
			r.pass(v.Args[0], r.value(v))
		}
	default:
		if types := v.ResultTypes(); len(types) > 0 && isDynamic(types[0]) {
			r.constrainValue(v)
		}
	}
}

func (r *resolver) constrainValue(v *Value) {
	n := r.value(v)
	switch v.Op {
	case ir.Closure, ir.Bound:
		r.add(n, label{fn: v.Symbol, unbound: v.Op == ir.Closure && v.Symbol.Func == nil})
		if v.Op == ir.Bound && v.Symbol.Func == nil {
			r.pass(v.Args[0], r.node(place{symbol: v.Symbol, index: -1}))
		}
	case ir.Load:
		r.flow(r.cell(v.Args[0]), n)
	case ir.Field:
		r.flow(r.node(place{symbol: v.Symbol}), n)
	case ir.Index, ir.Element:
		r.flow(r.elements(v.Args[0].Type), n)
	case ir.MapKey:
		r.assertions = append(r.assertions, v)
	case ir.Extract:
		if !v.Args[0].IsCall() {
			r.flow(r.value(v.Args[0]), n)
		}
	case ir.Assert, ir.Copy, ir.Phi:
		if v.Op == ir.Assert && len(v.Args[0].Type.Methods) == 0 && len(v.ResultTypes()[0].Methods) > 0 {
			r.assertions = append(r.assertions, v)
		}
		for _, arg := range v.Args {
			r.pass(arg, n)
		}
	}
}

func (r *resolver) constrainCall(call *Value) {
	if call.Op == ir.Call && call.Symbol.Func != nil {
		r.connect(call, call.Symbol.Func)
		return
	}
	for i, arg := range call.Args {
		if !isDynamic(arg.Type) {
			continue
		}
		n := r.value(arg)
		if i == 0 && call.Op != ir.Call {
			n.calls = append(n.calls, call)
			continue
		}
		n.given = append(n.given, call)
		// A library that returns what it is given, such as a middleware, is taken to wrap it.
		if call.Op == ir.Call && (arg.Type == call.Type || arg.Type.Kind == ir.Signature && call.Type.Kind == ir.Signature) {
			r.flow(n, r.value(call))
		}
	}
}

func (r *resolver) connect(call *Value, callee *Func) {
	for _, param := range callee.Params {
		switch arg, t := call.ArgumentFor(param), param.Type; {
		case arg == nil:
		case isDynamic(t):
			r.pass(arg, r.value(param))
		case t.Kind == ir.Pointer && arg.Type.Kind == ir.Pointer && isDynamic(t.Elem):
			r.flow(r.cell(param), r.cell(arg))
			r.flow(r.cell(arg), r.cell(param))
		case t.IsCollection() && t.Elem.Kind == ir.TypeParam && arg.Type.IsCollection():
			r.flow(r.elements(arg.Type), r.elements(t))
			if elem := arg.Type.Elem.Deref(); elem.Kind != ir.Interface && len(elem.Methods) > 0 {
				r.add(r.elements(t), label{typ: elem})
			}
		}
	}
	for i, t := range callee.Results {
		if isDynamic(t) && call.Result(i) != nil {
			r.flow(r.node(place{symbol: callee.Symbol, index: i}), r.value(call.Result(i)))
		}
	}
}

func (r *resolver) bind(call *Value, callee *Func) {
	if callee == nil {
		return
	}
	// Flows merge, so a function may arrive where its signature could never stand.
	extra := len(callee.Params) - (len(call.Args) - 1)
	fits := extra == 0 || extra == 1 && callee.Receiver() != nil
	if fits && (call.Mode&(ir.Go|ir.Defer) != 0 || len(callee.Results) == len(call.ResultTypes())) && record(call, callee) {
		r.connect(call, callee)
	}
}

func record(call *Value, callee *Func) bool {
	fn := call.Func()
	if slices.Contains(fn.targets[call], callee) {
		return false
	}
	if fn.targets == nil {
		fn.targets = map[*Value][]*Func{}
	}
	fn.targets[call] = append(fn.targets[call], callee)
	callee.Callers = append(callee.Callers, call)
	return true
}

func (r *resolver) solve() {
	for ; len(r.queue) > 0; r.queue = r.queue[1:] {
		for n := r.queue[0]; n.done < len(n.labels); {
			l := n.labels[n.done]
			n.done++
			for _, succ := range n.succs {
				r.add(succ, l)
			}
			for _, call := range n.calls {
				r.dispatch(call, l)
			}
			for _, call := range n.bound {
				r.dispatchBound(call, n.method, l)
			}
			for _, call := range n.given {
				if l.fn != nil && l.fn.Func != nil {
					r.handed = append(r.handed, handover{call, l.fn.Func})
				}
			}
		}
	}
}

// settleLibraryCalls makes a static call of one whose func value can only be a library's function, so that its model applies.
func (r *resolver) settleLibraryCalls() {
	for _, call := range r.applied {
		if call.Op != ir.Apply {
			continue
		}
		if labels := r.value(call.Args[0]).labels; len(labels) == 1 {
			call.Op, call.Mode, call.Symbol, call.Args = ir.Call, call.Mode&^ir.Receiver, labels[0].fn, call.Args[1:]
		}
	}
}

// recordCallbacks runs last, when it is known which calls leave the program.
func (r *resolver) recordCallbacks() {
	for _, h := range r.handed {
		if h.call.IsOpaque() {
			h.call.Mode |= opaque
			record(h.call, h.fn)
		}
	}
}

func (r *resolver) dispatch(call *Value, l label) {
	switch {
	case call.Op == ir.Invoke && l.typ != nil:
		if l.typ.Implements(call.Args[0].Type) {
			r.bind(call, l.typ.Method(call.Symbol.Base()))
		}
	case call.Op == ir.Invoke:
		// A library's func type, such as http.HandlerFunc, calls itself.
		if call.Symbol.Pkg == nil && len(call.Args[0].Type.Methods) == 1 {
			r.bind(call, l.fn.Func)
		}
	case l.fn != nil && l.fn.Func != nil:
		r.bind(call, l.fn.Func)
	case l.fn != nil && l.fn.Qualifier() == "":
		r.applied = append(r.applied, call)
	case l.fn != nil:
		// A method value of an interface: its targets are those of the receivers bound to it.
		receivers := r.node(place{symbol: l.fn, index: -1})
		if l.unbound && len(call.Args) > 1 {
			receivers = r.node(place{value: call, symbol: l.fn})
			r.pass(call.Args[1], receivers)
		}
		receivers.method = l.fn.Base()
		receivers.bound = append(receivers.bound, call)
		for _, receiver := range receivers.labels[:receivers.done] {
			r.dispatchBound(call, receivers.method, receiver)
		}
	}
}

func (r *resolver) dispatchBound(call *Value, method string, receiver label) {
	if receiver.typ != nil {
		r.bind(call, receiver.typ.Method(method))
	}
}
