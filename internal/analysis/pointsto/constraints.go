package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// An operand is a points-to set with the static type of its value.
type operand struct {
	*node
	typ *program.Type
}

func (in *instance) operand(v *program.Value) operand { return operand{in.node(v), v.Type} }

// yield returns result number i of v as an operand.
func (in *instance) yield(v *program.Value, i int) operand {
	if types := v.ResultTypes(); i < len(types) {
		return operand{in.result(v, i), types[i]}
	}
	return operand{}
}

// constrain adds the constraints of one instruction.
func (a *Analysis) constrain(in *instance, v *program.Value) {
	switch v.Op {
	case ir.Alloc:
		a.add(in.node(v), a.objectFor(Allocated, v, in, pointee(v.Type)))
	case ir.Const:
		// The zero value of a struct needs a location only for its type, by which generic code calls its methods.
		if v.Type.Kind == ir.Struct && len(v.Type.Methods) > 0 {
			a.add(in.node(v), a.newObject(Allocated, v, in, v.Type))
		}
	case ir.Convert:
		if v.Type.Kind == ir.Slice {
			a.add(in.node(v), a.newObject(Allocated, v, in, v.Type))
		}
	case ir.Global:
		a.add(in.node(v), a.global(v))
	case ir.Closure, ir.Bound:
		a.constrainFunction(in, v)
	case ir.Field, ir.Index, ir.Element, ir.MapKey:
		a.constrainAccess(in, v)
	case ir.Load:
		if to := in.operand(v); to.node != nil {
			a.watch(in.node(v.Args[0]), func(l *Location) { a.load(to, l) })
		}
	case ir.Store:
		a.constrainStore(in, v)
	case ir.Update:
		a.storePart(in.node(v.Args[0]), program.Key, in.operand(v.Args[1]))
		a.storePart(in.node(v.Args[0]), program.Elem, in.operand(v.Args[2]))
	case ir.Send, ir.Select:
		for pair := range slices.Chunk(v.Args, 2) {
			if pair[0] != pair[1] {
				a.storePart(in.node(pair[0]), program.Elem, in.operand(pair[1]))
			}
		}
	case ir.Phi:
		for _, arg := range v.Args {
			a.flow(in.node(arg), in.node(v))
		}
	case ir.Box:
		a.box(in, v, in.operand(v.Args[0]), in.node(v))
	case ir.Assert:
		a.constrainAssert(in, v)
	case ir.Return:
		for i, result := range v.Args {
			a.flow(in.node(result), in.results[i])
		}
	case ir.Call, ir.Invoke, ir.Apply:
		a.constrainCall(in, v)
	}
}

func (a *Analysis) global(v *program.Value) *Location {
	l := a.globals[v.Symbol]
	if l == nil {
		l = a.newObject(Global, v, nil, v.Type.Elem)
		// A variable that the program never assigns is set by a library or an importer.
		if len(v.Symbol.Stores()) == 0 && (v.Symbol.Pkg == nil || !isAggregate(l.Type)) {
			l.filledBy = v
		}
		a.globals[v.Symbol] = l
	}
	return l
}

func (a *Analysis) constrainFunction(in *instance, v *program.Value) {
	if v.Op == ir.Bound {
		l := a.newObject(Function, v, in, v.Type)
		l.Object.receiver = in.node(v.Args[0])
		a.add(in.node(v), l)
		return
	}
	a.add(in.node(v), a.closure(in, v))
	if fn := v.Symbol.Func; fn != nil && len(v.Args) > 0 {
		body := a.sharedInstance(fn)
		for i, variable := range v.Args {
			a.flow(in.node(variable), body.node(fn.FreeVars[i]))
		}
	}
}

// maxClosures is how many clones of a function get objects of their own for its literals.
const maxClosures = 8

// closure returns the object for a literal. Its body has one instance, so the object only tells which clone has made it.
func (a *Analysis) closure(in *instance, v *program.Value) *Location {
	if len(a.instances[in.fn]) <= maxClosures {
		return a.newObject(Function, v, in, v.Type)
	}
	return a.closures.Get(v, func() *Location { return a.newObject(Function, v, nil, v.Type) })
}

// stepOf returns the part of its operand that an instruction selects.
func stepOf(v *program.Value) *program.Symbol {
	switch v.Op {
	case ir.Field:
		return v.Symbol
	case ir.MapKey:
		return program.Key
	}
	return program.Elem
}

func (a *Analysis) constrainAccess(in *instance, v *program.Value) {
	to, step := in.yield(v, 0), stepOf(v)
	switch {
	case to.node == nil:
	case v.Mode&ir.Address != 0:
		a.watch(in.node(v.Args[0]), func(l *Location) { a.add(to.node, a.child(l, step, to.typ.Elem)) })
	default:
		a.loadPart(to, in.node(v.Args[0]), step)
	}
}

// load makes to include what l holds.
func (a *Analysis) load(to operand, l *Location) {
	if l == nil {
		return
	}
	if isAggregate(to.typ) {
		a.add(to.node, l)
		return
	}
	if to.typ.Kind == ir.TypeParam && isAggregate(l.Type) {
		a.add(to.node, l)
	}
	a.flow(a.read(l, to.typ), to.node)
}

// store makes l hold from, but for the excepted parts.
func (a *Analysis) store(l *Location, from operand, except []path) {
	if l == nil {
		return
	}
	if !isAggregate(from.typ) {
		a.flow(from.node, a.contentOf(l))
	}
	// Generic code does not know whether it stores a reference or a struct, and nor does a library's container.
	if isAggregate(from.typ) || from.typ.Kind == ir.TypeParam {
		a.watch(from.node, func(source *Location) {
			if source != l {
				a.copyParts(source, l, except)
			}
		})
	}
}

func (a *Analysis) loadPart(to operand, container *node, step *program.Symbol) {
	if to.node != nil {
		a.watch(container, func(l *Location) { a.load(to, a.child(l, step, to.typ)) })
	}
}

func (a *Analysis) storePart(container *node, step *program.Symbol, from operand) {
	if from.node != nil {
		a.watch(container, func(l *Location) { a.store(a.child(l, step, from.typ), from, nil) })
	}
}

func (a *Analysis) constrainStore(in *instance, v *program.Value) {
	from := in.operand(v.Args[1])
	if from.node == nil || v.Args[1].Op == ir.Const {
		return
	}
	var except []path
	if isAggregate(from.typ) {
		except = a.overwritten(in, v, from.node)
	}
	a.watch(in.node(v.Args[0]), func(l *Location) { a.store(l, from, except) })
}

// box makes to include an interface value that holds from.
func (a *Analysis) box(in *instance, site *program.Value, from operand, to *node) {
	switch {
	case to == nil:
	case from.typ.Kind == ir.TypeParam || from.typ.Kind == ir.Interface:
		a.flow(from.node, to)
	case from.node != nil || len(from.typ.Methods) > 0:
		a.add(to, a.newBox(site, in, from))
	}
}

// unbox makes to include the value that l stands for in an interface.
func (a *Analysis) unbox(l *Location, to *node) {
	if l.Object.Kind == box {
		a.flow(l.content, to)
	} else {
		a.add(to, l)
	}
}

func (a *Analysis) constrainAssert(in *instance, v *program.Value) {
	to := in.yield(v, 0)
	if to.node == nil {
		return
	}
	sawExternal := false
	a.watch(in.node(v.Args[0]), func(l *Location) {
		if l.Object.Kind != External || l.Parent != nil {
			a.assert(l, to)
			return
		}
		a.add(to.node, a.viewOf(l, to.typ))
		if !sawExternal {
			sawExternal = true
			a.handBack(to)
		}
	})
}

// viewOf returns an External object as the type that it is asserted to have, or nil if it is known to have another.
// A switch over many types would otherwise give one object the fields of them all.
func (a *Analysis) viewOf(l *Location, asserted *program.Type) *Location {
	t := pointee(asserted)
	switch {
	case t.Kind == ir.Interface, t.Kind == ir.TypeParam, l.Type == nil:
		return l
	case l.Type.Kind != ir.Interface:
		if !mayBeIdentical(l.Type, t) {
			return nil
		}
		return l
	}
	if i := slices.IndexFunc(l.views, func(view *Location) bool { return view.Type == t }); i >= 0 {
		return l.views[i]
	}
	view := a.newObject(External, l.Object.Site, l.Object.instance, t)
	view.Object.Holder, l.views = l.Object.Holder, append(l.views, view)
	return view
}

// assert makes to include the interface value l, if that has the type of to.
func (a *Analysis) assert(l *Location, to operand) {
	switch t := l.Type; {
	case to.typ.Kind == ir.Interface:
		if t == nil || t.IsLibrary() || t.Implements(to.typ) {
			a.add(to.node, l)
		}
	case t == nil || mayBeIdentical(pointee(t), pointee(to.typ)):
		a.unbox(l, to.node)
	}
}

// mayBeIdentical compares unnamed types by their kind alone.
func mayBeIdentical(x, y *program.Type) bool {
	if x.Kind == ir.TypeParam || y.Kind == ir.TypeParam {
		return true
	}
	return x.Symbol == y.Symbol && x.Kind == y.Kind
}
