package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A libraryCall is a call out of the program, in one instance of its function.
type libraryCall struct {
	*Analysis
	in   *instance
	call *program.Value
	rows []*model.Row
}

// A callback is a function among the arguments of a call that may leave the program.
type callback struct {
	call *program.Value
	fn   *program.Func
}

// A contextEntry is what any context may hold under one key.
type contextEntry struct {
	key   *program.Value
	value *node
}

// constrainLibraryCall applies the model of a symbol, which is nil if even the name of the callee is unknown.
func (a *Analysis) constrainLibraryCall(in *instance, call *program.Value, symbol *program.Symbol) {
	c := &libraryCall{Analysis: a, in: in, call: call}
	if symbol != nil {
		c.rows = symbol.Rows
	}
	for _, row := range c.rows {
		c.applyRow(row)
	}
	for i := range call.ResultTypes() {
		if result := in.yield(call, i); result.node != nil && !c.passesOn(i) {
			c.makeResult(i, result)
		}
	}
	if symbol == nil || symbol.Path != "builtin" {
		c.giveArguments()
	}
}

// passesOn reports whether the model says which existing memory result number i is.
func (c *libraryCall) passesOn(i int) bool {
	if c.call.IsBuiltin("append") {
		return false // it may also make a new array
	}
	return slices.ContainsFunc(c.rows, func(row *model.Row) bool {
		return slices.ContainsFunc(row.Same, func(f model.Flow) bool {
			from := c.call.Operand(f.From)
			return f.To == model.Operand{Kind: model.Result, Index: i} && from != nil && isTracked(from.Type)
		})
	})
}

// makeResult gives a result an object of its own. If the model says what is in it, nothing else is.
func (c *libraryCall) makeResult(i int, result operand) {
	site := c.call
	if extracted := c.call.Result(i); extracted != nil {
		site = extracted
	}
	isFilled := slices.ContainsFunc(c.rows, func(row *model.Row) bool {
		return slices.ContainsFunc(row.Same, func(f model.Flow) bool {
			return f.To == model.Operand{Kind: model.Result, Index: i, Elem: true}
		})
	})
	if list := c.call.Args; c.call.IsBuiltin("append") && list[0].Op == ir.Load && list[0].Args[0].Op == ir.Field {
		c.growField(list[0].Args[0], result)
		return
	}
	if isFilled {
		c.add(result.node, c.objectFor(Allocated, site, c.in, pointee(result.typ)))
		return
	}
	c.add(result.node, c.newExternal(site, c.in, result.typ))
	if c.call.Op == ir.Call {
		c.handBack(result)
	}
}

// maxArrays is how many calling contexts get an array of their own from one append to one field. The
// list of a bus with n subscribers would otherwise have n arrays, each with all n elements.
const maxArrays = 8

// A growth identifies an append to a field of one object.
type growth struct {
	call  *program.Value
	field *Location
}

// growField gives the result of append(x.f, ...) its new array.
func (c *libraryCall) growField(field *program.Value, result operand) {
	var own *Location
	c.watch(c.in.node(field), func(l *Location) {
		id := growth{c.call, l}
		switch arrays := c.arrays[id]; {
		case len(arrays) < maxArrays:
			if own == nil {
				own = c.newObject(Allocated, c.call, c.in, result.typ)
			}
			c.arrays[id] = append(arrays, own)
		case len(arrays) == maxArrays:
			c.arrays[id] = append(arrays, c.newObject(Allocated, c.call, nil, result.typ))
		}
		arrays := c.arrays[id]
		c.add(result.node, arrays[len(arrays)-1])
	})
}

func (c *libraryCall) applyRow(row *model.Row) {
	for _, f := range row.Same {
		for _, from := range c.call.Operands(f.From) {
			if f.To.Kind != model.Callback {
				c.move(row, f, from, c.target(f.To))
			}
		}
	}
	for _, f := range row.Derived {
		if f.To.Kind == model.Argument && (row.Effect == model.Decode || row.Effect == model.Restore || row.Effect == model.ReadFile) {
			c.fillArgument(f.To)
		}
	}
	key := c.call.Operand(row.Key)
	switch row.Effect {
	case model.ContextPut:
		for _, value := range c.call.Data(row) {
			c.flow(c.in.node(value), c.contextValue(key))
		}
	case model.ContextGet:
		c.flow(c.contextValue(key), c.in.result(c.call, 0))
	}
}

func (c *libraryCall) target(o model.Operand) operand {
	if o.Kind == model.Result {
		return c.in.yield(c.call, o.Index)
	}
	if v := c.call.Operand(o); v != nil {
		return c.in.operand(v)
	}
	return operand{}
}

// move carries out one flow of a model.
func (c *libraryCall) move(row *model.Row, f model.Flow, value *program.Value, to operand) {
	from := c.in.operand(value)
	if from.node == nil || to.node == nil {
		return
	}
	if row.Effect == model.Flatten {
		lists := operand{new(node), from.typ.Elem}
		c.loadPart(lists, from.node, program.Elem)
		from = lists
	}
	switch isArgument := f.To.Kind == model.Argument || f.To.Kind == model.Receiver; {
	case f.From.Elem && f.To.Elem:
		c.copyElements(from, to)
	case f.From.Elem:
		c.loadPart(to, from.node, program.Elem)
	case f.To.Elem:
		c.storePart(to.node, program.Elem, from)
	case isArgument:
		c.watch(to.node, func(l *Location) { c.store(l, from, nil) })
	case from.typ.In(model.Cell):
		c.watch(from.node, func(l *Location) { c.flow(c.read(l, to.typ), to.node) })
	default:
		c.flow(from.node, to.node)
	}
}

// copyElements goes by way of one temporary, so that n sources and m targets make n+m copies.
func (c *libraryCall) copyElements(from, to operand) {
	steps := []*program.Symbol{program.Elem}
	if from.typ.Kind == ir.Map {
		steps = append(steps, program.Key)
	}
	all := c.newObject(Allocated, c.call, c.in, from.typ)
	except := c.overwritten(c.in, c.call, from.node)
	for _, step := range steps {
		between := c.child(all, step, nil)
		if between == nil || between.Type != nil && !isTracked(between.Type) {
			continue
		}
		rest, copied := below(except, step)
		if !copied {
			continue
		}
		c.watch(from.node, func(l *Location) { c.copyLocation(c.child(l, step, between.Type), between, nil) })
		c.watch(to.node, func(l *Location) { c.copyLocation(between, c.child(l, step, between.Type), rest) })
	}
}

// fillArgument lets a decoder write new memory through an argument, or through each pointer in it.
func (c *libraryCall) fillArgument(o model.Operand) {
	target := c.target(o)
	if o.Elem && target.node != nil && target.typ.Elem != nil {
		each := operand{new(node), target.typ.Elem}
		c.loadPart(each, target.node, program.Elem)
		target = each
	}
	c.watchUnboxed(target.node, func(l *Location) { c.fill(l, c.call) })
}

func (a *Analysis) watchUnboxed(n *node, f func(*Location)) {
	a.watch(n, func(l *Location) {
		if l.Object.Kind == box {
			a.watch(l.content, f)
		} else {
			f(l)
		}
	})
}

func (a *Analysis) contextValue(key *program.Value) *node {
	i := slices.IndexFunc(a.contexts, func(e contextEntry) bool { return program.SameKey(e.key, key) })
	if i < 0 {
		i, a.contexts = len(a.contexts), append(a.contexts, contextEntry{key, new(node)})
	}
	return a.contexts[i].value
}

// giveArguments lets the callee call the functions that it is given, and keep the rest.
func (c *libraryCall) giveArguments() {
	for i, arg := range c.call.Args {
		given := c.in.operand(arg)
		if given.node == nil || i == 0 && c.call.Op != ir.Call {
			continue
		}
		if c.call.Op == ir.Call && len(c.rows) == 0 {
			c.escape(given)
		}
		if t := arg.Type; c.mayCallElements(t) {
			given = operand{new(node), t.Elem}
			c.loadPart(given, c.in.node(arg), program.Elem)
		}
		if given.typ.Kind != ir.Signature && given.typ.Kind != ir.Interface {
			continue
		}
		c.watchUnboxed(given.node, c.callBack)
		if c.call.Op == ir.Call && wraps(c.call.Type, arg.Type) {
			c.flow(given.node, c.in.result(c.call, 0))
		}
	}
}

// mayCallElements reports whether the callee may call what a list or map of type t holds, as a router does its variadic handlers.
func (c *libraryCall) mayCallElements(t *program.Type) bool {
	if !t.IsCollection() {
		return false
	}
	if len(c.rows) == 0 {
		return t.Kind == ir.Slice && t.Elem.Kind == ir.Signature
	}
	return slices.ContainsFunc(c.rows, func(row *model.Row) bool { return row.Callbacks == model.Later })
}

// wraps reports whether a library's result is taken to wrap an argument, as a middleware does its handler.
func wraps(result, arg *program.Type) bool {
	return result == arg || result.Kind == ir.Signature && arg.Kind == ir.Signature
}

func (c *libraryCall) callBack(l *Location) {
	if l.Object.Kind != Function || l.Object.Site.Symbol.Func == nil {
		return
	}
	fn := l.Object.Site.Symbol.Func
	c.callbacks = append(c.callbacks, callback{c.call, fn})
	c.calledBack[fn] = true
	callee, params := c.sharedInstance(fn), fn.Params
	if l.Object.Site.Op == ir.Bound {
		c.flow(l.Object.receiver, callee.node(params[0]))
		params = params[1:]
	}
	for i, param := range params {
		if to := callee.operand(param); to.node != nil && !c.feed(i, to) {
			c.supply(callee, param)
			c.handBack(to)
			if t := pointee(param.Type); param.IsReceiver() && isOwn(t) {
				c.flow(nodeIn(c.held, t), to.node) // a method expression is called on the same objects as the other methods
			}
		}
	}
	for i, t := range fn.Results {
		c.escape(operand{callee.results[i], t})
	}
}

// feed passes to parameter number i of a callback what the model says, and reports whether it says anything.
// A library that calls back at once hands over the elements of its first operand, unless its model says otherwise.
func (c *libraryCall) feed(i int, to operand) bool {
	for _, row := range c.rows {
		for _, f := range row.Same {
			if from := c.call.Operand(f.From); from != nil && f.To.Kind == model.Callback && f.To.Index == i {
				c.move(row, f, from, to)
				return true
			}
		}
	}
	first := c.call.Args[0]
	iterates := first.Type.IsCollection() || first.Type.Kind == ir.Signature
	if !iterates || c.call.Timing() != model.Now {
		return false
	}
	c.loadPart(to, c.in.node(first), program.Elem)
	return true
}
