package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A callSite is a dynamic call in one instance of its function.
type callSite struct {
	in   *instance
	call *program.Value

	callees   []*program.Func
	library   []*program.Symbol // the functions and methods of libraries that it may call
	isUnknown bool              // it may call code of which not even the name is known
}

func (a *Analysis) constrainCall(in *instance, call *program.Value) {
	switch {
	case call.Op != ir.Call:
		site := &callSite{in: in, call: call}
		a.dynamic = append(a.dynamic, site)
		a.watch(in.node(call.Args[0]), func(l *Location) {
			if call.Op == ir.Invoke {
				a.invoke(site, l, call.Symbol.Base(), call.Args[1:])
			} else {
				a.apply(site, l)
			}
		})
	case call.Symbol.Func != nil && len(call.Args) == len(call.Symbol.Func.Params):
		a.connect(in, call, a.calleeInstance(in, call, call.Symbol.Func), call.Args)
	default:
		a.constrainLibraryCall(in, call, call.Symbol)
	}
}

// connect passes args to the last parameters of a callee, and takes its results.
func (a *Analysis) connect(in *instance, call *program.Value, callee *instance, args []*program.Value) {
	params := callee.fn.Params[len(callee.fn.Params)-len(args):]
	for i, arg := range args {
		if params[i].Type.Kind == ir.TypeParam && arg.Type.IsBasic() {
			a.box(in, arg, in.operand(arg), callee.node(params[i]))
		} else {
			a.flow(in.node(arg), callee.node(params[i]))
		}
	}
	for i, result := range callee.results {
		a.flow(result, in.result(call, i))
	}
}

// bind makes fn a target of a dynamic call, and returns its instance.
// Sets merge, so a function may arrive where its signature could never stand; then the result is nil.
func (a *Analysis) bind(site *callSite, fn *program.Func, args []*program.Value) *instance {
	call := site.call
	extra := len(fn.Params) - len(args)
	if extra != 0 && (extra != 1 || fn.Receiver() == nil) {
		return nil
	}
	if call.Mode&(ir.Go|ir.Defer) == 0 && len(fn.Results) != len(call.ResultTypes()) {
		return nil
	}
	callee := a.sharedInstance(fn)
	if !slices.Contains(site.callees, fn) {
		site.callees = append(site.callees, fn)
		call.AddCallee(fn)
		a.connect(site.in, call, callee, args)
	}
	return callee
}

// invoke calls a method of the interface value l.
func (a *Analysis) invoke(site *callSite, l *Location, method string, args []*program.Value) {
	t := l.Type
	if t == nil || t.Kind == ir.Interface || t.Kind == ir.TypeParam {
		a.callUnknown(site)
		return
	}
	if t.IsLibrary() {
		a.invokeLibrary(site, l, method)
		return
	}
	fn := t.Method(method)
	if fn == nil || site.call.Op == ir.Invoke && !t.Implements(site.call.Args[0].Type) {
		return
	}
	callee := a.bind(site, fn, args)
	if callee == nil {
		return
	}
	receiver := callee.operand(fn.Params[0])
	if t.Kind == ir.Pointer && receiver.typ.Kind != ir.Pointer && receiver.node != nil {
		a.watch(l.content, func(variable *Location) { a.load(receiver, variable) })
	} else {
		a.unbox(l, receiver.node)
	}
}

func (a *Analysis) invokeLibrary(site *callSite, l *Location, method string) {
	// A library's func type, such as http.HandlerFunc, calls itself.
	if l.Type.Kind == ir.Signature && len(site.call.Args[0].Type.Methods) == 1 {
		a.watch(l.content, func(fn *Location) { a.apply(site, fn) })
		return
	}
	a.callLibrary(site, a.prog.Member(l.Type.Deref().Symbol, method))
}

// apply calls the function value l.
func (a *Analysis) apply(site *callSite, l *Location) {
	if l.Object.Kind != Function {
		a.callUnknown(site)
		return
	}
	made, args := l.Object.Site, site.call.Args[1:]
	switch symbol := made.Symbol; {
	case symbol.Func != nil:
		if callee := a.bind(site, symbol.Func, args); callee != nil && made.Op == ir.Bound {
			a.flow(l.Object.receiver, callee.node(symbol.Func.Params[0]))
		}
	case symbol.Qualifier() == "":
		a.callLibrary(site, symbol)
	case made.Op == ir.Bound:
		a.watch(l.Object.receiver, func(receiver *Location) { a.invoke(site, receiver, symbol.Base(), args) })
	case len(args) > 0:
		a.watch(site.in.node(args[0]), func(receiver *Location) { a.invoke(site, receiver, symbol.Base(), args[1:]) })
	}
}

func (a *Analysis) callLibrary(site *callSite, symbol *program.Symbol) {
	if !slices.Contains(site.library, symbol) {
		site.library = append(site.library, symbol)
	}
	if site.call.Op == ir.Invoke && len(site.library) == 1 && len(site.call.Symbol.Rows) == 0 && !site.isUnknown {
		site.isUnknown = true
		a.constrainLibraryCall(site.in, site.call, symbol)
		return
	}
	a.callUnknown(site)
}

func (a *Analysis) callUnknown(site *callSite) {
	if !site.isUnknown {
		site.isUnknown = true
		a.constrainLibraryCall(site.in, site.call, site.call.Symbol)
	}
}

// settleDynamicCalls decides, once nothing more can arrive, which calls leave the program.
func (a *Analysis) settleDynamicCalls() {
	for i := 0; i < len(a.dynamic); i++ {
		site := a.dynamic[i]
		if len(site.call.Callees()) == 0 {
			for _, fn := range site.call.LocalCallees() {
				a.bind(site, fn, site.call.Args[1:])
			}
		}
		if len(site.call.Callees()) == 0 {
			a.callUnknown(site)
		}
		a.solve()
	}
	a.isSettled = true

	library := map[*program.Value][]*program.Symbol{}
	for _, site := range a.dynamic {
		library[site.call] = append(library[site.call], site.library...)
	}
	for _, site := range a.dynamic {
		if site.call.Op != ir.Call && len(site.call.Callees()) == 0 {
			keepModel(site.call, library[site.call])
		}
	}
	for _, c := range a.callbacks {
		if c.call.IsOpaque() {
			c.call.AddCallback(c.fn)
		}
	}
}

// keepModel makes a static call of one that can only reach a library, so that the library's model applies.
// An interface that has a model of its own keeps that.
func keepModel(call *program.Value, targets []*program.Symbol) {
	if call.Op == ir.Apply {
		if targets = slices.Compact(targets); len(targets) == 1 && targets[0].Qualifier() == "" {
			call.Devirtualize(targets[0])
		}
		return
	}
	modelled := slices.IndexFunc(targets, func(s *program.Symbol) bool { return len(s.Rows) > 0 })
	if modelled >= 0 && len(call.Symbol.Rows) == 0 {
		call.Devirtualize(targets[modelled])
	}
}
