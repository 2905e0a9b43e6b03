package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// outside stands for the code that is not in sight: libraries, and the importers of a package.
type outside struct {
	held       map[*program.Type]*node       // by type, the objects on which that code may call methods
	passed     map[*program.Type]*node       // those among them that it passes as arguments
	escaped    map[*program.Type]*node       // by type, what libraries without a model are given
	escapedAny *node                         // the interface values that they are given
	asserted   map[*program.Type]*node       // those, by the type that they are handed back as
	hasHeld    map[*program.Type]bool        // held has an object that can stand for any receiver
	hasPassed  map[*program.Type]bool        // passed has one that can stand for any argument
	made       map[*program.Type][]*Location // the objects that the program allocates
	boxes      map[*program.Type][]*Location
	nested     map[nesting]*Location
	supplied   map[*program.Value]bool
	calledBack map[*program.Func]bool
	exported   []*program.Func // those that importers may call beside the program itself
	isSettled  bool            // the analysis is done, and queries must not change its sets
}

// A nesting identifies an External object that lies behind another.
// Going by the last step keeps their number finite where a type is recursive.
type nesting struct {
	site *program.Value
	step *program.Symbol
	typ  *program.Type
}

func newOutside() outside {
	return outside{
		held:       map[*program.Type]*node{},
		passed:     map[*program.Type]*node{},
		escaped:    map[*program.Type]*node{},
		escapedAny: new(node),
		asserted:   map[*program.Type]*node{},
		hasHeld:    map[*program.Type]bool{},
		hasPassed:  map[*program.Type]bool{},
		made:       map[*program.Type][]*Location{},
		boxes:      map[*program.Type][]*Location{},
		nested:     map[nesting]*Location{},
		supplied:   map[*program.Value]bool{},
		calledBack: map[*program.Func]bool{},
	}
}

func nodeIn(nodes map[*program.Type]*node, t *program.Type) *node {
	if nodes[t] == nil {
		nodes[t] = new(node)
	}
	return nodes[t]
}

// isOwn reports whether t is a concrete type that the program declares.
func isOwn(t *program.Type) bool {
	return t != nil && t.Symbol != nil && t.Symbol.Pkg != nil && t.Kind != ir.Interface && t.Kind != ir.Signature
}

// newExternal returns an object, made out of sight, that a value of type t refers to.
func (a *Analysis) newExternal(site *program.Value, in *instance, t *program.Type) *Location {
	l := a.objectFor(External, site, in, pointee(t))
	if isOwn(l.Type) && !a.isSettled && a.isImporters(l.Object) {
		a.add(nodeIn(a.held, l.Type), l)
	}
	return l
}

// isImporters reports whether an object belongs to an importer. In a command, what a dead function would be passed does not exist.
func (a *Analysis) isImporters(o *Object) bool {
	if o.Kind != External || o.Site.Op != ir.Param {
		return false
	}
	return o.Site.IsReceiver() || !a.prog.IsCommand()
}

// fill says that a call may write anything to l.
func (a *Analysis) fill(l *Location, call *program.Value) {
	if l.filledBy != nil {
		return
	}
	l.filledBy = call
	a.seed(l)
	for _, c := range l.children {
		a.fill(c, call)
	}
}

// seed makes l point to an External object, once it is known both to be read and to be written out of sight.
func (a *Analysis) seed(l *Location) {
	if l.seeded || l.filledBy == nil || l.readAs == nil {
		return
	}
	l.seeded = true
	holder := l
	for holder.Parent != nil && !program.IsField(holder.Step) {
		holder = holder.Parent
	}
	key := nesting{l.filledBy, holder.Step, l.readAs}
	// Methods are called on all that importers hold, so nothing is gained by a copy of the program's objects behind each receiver.
	if l.filledBy.IsReceiver() && isOwn(pointee(l.readAs)) {
		key.site = nil
	}
	if a.nested[key] == nil {
		a.nested[key] = a.newExternal(l.filledBy, l.Object.instance, l.readAs)
		a.nested[key].Object.Holder = l
	}
	a.add(a.contentOf(l), a.nested[key])
	// An importer may have put there what it also passes to another function.
	if t := pointee(l.readAs); isOwn(t) && l.filledBy.IsReceiver() {
		a.flow(nodeIn(a.passed, t), l.content)
	}
}

// escape gives a value to a library that has no model, and so may hand it back.
func (a *Analysis) escape(given operand) {
	switch t := pointee(given.typ); {
	case given.typ.Kind == ir.Interface:
		a.flow(given.node, a.escapedAny)
	case isOwn(t):
		a.flow(given.node, nodeIn(a.escaped, t))
	}
}

// handBack lets a library yield what it was given, if that is of a type which only the program can make.
func (a *Analysis) handBack(to operand) {
	t := pointee(to.typ)
	if t.Symbol == nil || t.Symbol.Pkg == nil || t.Kind == ir.Signature {
		return
	}
	if t.Kind == ir.Interface && len(t.Methods) == 0 {
		return
	}
	if isOwn(t) {
		a.flow(nodeIn(a.escaped, t), to.node)
	}
	if a.asserted[to.typ] == nil {
		all := operand{nodeIn(a.asserted, to.typ), to.typ}
		a.watch(a.escapedAny, func(l *Location) {
			// What generic code gives to a library could otherwise come back as any type.
			if l.Object.Kind == box && !l.Type.IsLibrary() && pointee(l.Type).Kind != ir.TypeParam {
				a.assert(l, all)
			}
		})
	}
	a.flow(a.asserted[to.typ], to.node)
}

// supply gives a parameter an object, for the callers that are out of sight.
func (a *Analysis) supply(in *instance, param *program.Value) {
	n := in.node(param)
	if n == nil || a.supplied[param] {
		return
	}
	a.supplied[param] = true
	t := pointee(param.Type)
	if !isOwn(t) || param.IsReceiver() {
		a.add(n, a.newExternal(param, in, param.Type))
		return
	}
	// Such a caller may pass the same object to any function, so one stands for all of its type.
	if !a.hasPassed[t] {
		a.hasPassed[t] = true
		a.add(nodeIn(a.passed, t), a.newExternal(param, in, param.Type))
	}
	a.flow(a.passed[t], n)
}

// callFromOutside gives arguments to the functions that nothing in sight calls. It starts with
// those that no dynamic call could reach, since their arguments may bring the callers of the others to light.
func (a *Analysis) callFromOutside() {
	a.callExported()
	called := map[*program.Func]bool{}
	for _, lastRound := range []bool{false, true} {
		var uncalled []*program.Func
		for _, fn := range a.prog.Funcs {
			if len(fn.Callers) > 0 || a.calledBack[fn] || called[fn] {
				continue
			}
			if lastRound || !a.mayBeCalledDynamically(fn) {
				uncalled, called[fn] = append(uncalled, fn), true
			}
		}
		a.findHeld(uncalled)
		for _, fn := range uncalled {
			a.callUncalled(fn)
		}
		a.solve()
	}
	a.findHeld(nil)
	a.solve()
}

// callExported lets importers call the exported functions of a library, whoever else does.
func (a *Analysis) callExported() {
	for _, fn := range a.prog.Funcs {
		if !fn.Pkg.IsRoot || !fn.IsExported() || fn.Receiver() != nil || len(fn.Callers) == 0 {
			continue
		}
		a.callUncalled(fn)
		a.exported = append(a.exported, fn)
	}
}

func (a *Analysis) mayBeCalledDynamically(fn *program.Func) bool {
	if len(fn.Makers) > 0 {
		return true
	}
	if fn.Receiver() == nil {
		return false
	}
	for _, l := range a.boxes[fn.Receiver().Type.Deref()] {
		if l.Object.Site.Type.HasMethod(fn.Name()) {
			return true
		}
	}
	return false
}

// callUncalled gives arguments to a function that nothing in sight calls.
func (a *Analysis) callUncalled(fn *program.Func) {
	in := a.sharedInstance(fn)
	for _, param := range fn.Params {
		if param.IsReceiver() && param.Type.Deref().Generic && len(fn.Makers) == 0 {
			a.supply(in, param)
			a.callOnEach(fn, nodeIn(a.held, param.Type.Deref()))
		} else if param.IsReceiver() {
			a.supplyReceiver(in, param)
		} else {
			a.supply(in, param)
		}
	}
}

// callOnEach calls a method of a generic type on each of some objects apart. One call on all would mix their type arguments.
func (a *Analysis) callOnEach(fn *program.Func, receivers *node) {
	a.watch(receivers, func(l *Location) {
		if l.Object.Kind == External {
			return
		}
		in := &instance{fn: fn}
		a.instantiate(in)
		a.add(in.node(fn.Params[0]), l)
	})
}

// supplyReceiver lets a method be called on the values that it is bound to, and on any object that code out of sight holds.
func (a *Analysis) supplyReceiver(in *instance, param *program.Value) {
	fn, t, receiver := in.fn, param.Type.Deref(), in.node(param)
	a.flow(nodeIn(a.held, t), receiver)
	for _, l := range a.boxes[t] {
		if l.Object.Site.Type.HasMethod(fn.Name()) {
			a.unbox(l, receiver)
		}
	}
	for _, maker := range fn.Makers {
		if maker.Op == ir.Bound {
			for _, owner := range a.instances[maker.Func()] {
				a.flow(owner.node(maker.Args[0]), receiver)
			}
		}
	}
	if a.hasHeld[t] || len(fn.Makers) > 0 {
		return
	}
	a.hasHeld[t] = true
	// Nothing imports a command, so its objects are all made in sight.
	if !a.prog.IsCommand() || len(a.made[t]) == 0 {
		a.supply(in, param)
		return
	}
	for _, l := range a.made[t] {
		a.add(a.held[t], l)
	}
}

// findHeld notes the objects that code out of sight can get at: those reachable from package-level variables,
// from what libraries are given, and from the results of the constructors among uncalled.
func (a *Analysis) findHeld(uncalled []*program.Func) {
	seen := make([]bool, len(a.locations))
	var visit func(*Location)
	visitAll := func(n *node) {
		if n != nil {
			for _, id := range n.set {
				visit(a.locations[id])
			}
		}
	}
	visit = func(l *Location) {
		if seen[l.id] {
			return
		}
		seen[l.id] = true
		if l.Object.Kind != box && isOwn(l.Type) && (l.Parent == nil || isAggregate(l.Type)) {
			a.hasHeld[l.Type] = a.hasHeld[l.Type] || l.Object.Kind != External
			a.add(nodeIn(a.held, l.Type), l)
		}
		visitAll(l.content)
		visitAll(l.Object.receiver)
		for _, c := range l.children {
			visit(c)
		}
	}
	for _, fn := range slices.Concat(uncalled, a.exported) {
		if fn.Receiver() == nil {
			for i, result := range a.sharedInstance(fn).results {
				visitAll(result)
				if t := pointee(fn.Results[i]); isOwn(t) {
					a.flow(result, nodeIn(a.passed, t))
				}
			}
		}
	}
	visitAll(a.escapedAny)
	for _, l := range a.locations[:len(seen)] {
		if l.Object.Kind == Global || l.Object.Kind == Function || a.isImporters(l.Object) {
			visit(l)
		}
	}
}
