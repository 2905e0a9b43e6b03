package why

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/typestate"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/declared"
)

// descend finds the instructions of the place and of all that they may call, nearest first.
func (x *explainer) descend() {
	x.below, x.calls = slices.Clone(x.focus), map[*program.Func]int{}
	for i := 0; i < len(x.below); i++ {
		if !x.below[i].IsCall() {
			continue
		}
		for _, fn := range x.below[i].Targets() {
			if x.calls[fn] == 0 {
				x.calls[fn] = x.callsTo(i) + 1
				x.below = append(x.below, fn.Values...)
			}
		}
	}
}

// callsTo returns how many calls lie between the place and the instruction with an index in below.
func (x *explainer) callsTo(i int) int {
	if i < len(x.focus) {
		return 0
	}
	return x.calls[x.below[i].Func()]
}

// nearest returns the first instruction at or below the place that matches, or nil, and the calls that lead to it.
func (x *explainer) nearest(matches func(*program.Value) bool) (v *program.Value, calls int) {
	i := slices.IndexFunc(x.below, matches)
	if i < 0 {
		return nil, 0
	}
	return x.below[i], x.callsTo(i)
}

// mayRun reports whether the place is on the call stack of ref. For the instruction below, which
// may be nil, it is enough that the known part of the stack does not reach the function of the place.
func (x *explainer) mayRun(ref valueflow.Ref, below *program.Value) bool {
	stack := valueflow.Stack(ref)
	if slices.ContainsFunc(stack, func(at valueflow.Ref) bool { return slices.Contains(x.focus, at.Value) }) {
		return true
	}
	top := valueflow.Outermost(ref).Func()
	return ref.Value == below && x.calls[top] > 0 && !x.holds(top)
}

// ascend returns the functions of the place and all that may call them, nearest first.
func (x *explainer) ascend() (funcs []*program.Func) {
	seen := map[*program.Func]bool{}
	add := func(fn *program.Func) {
		if !seen[fn] {
			seen[fn] = true
			funcs = append(funcs, fn)
		}
	}
	for _, v := range x.focus {
		add(v.Func())
	}
	for i := 0; i < len(funcs); i++ {
		for _, call := range funcs[i].Callers {
			if len(call.Targets()) > 0 {
				add(call.Func())
			}
		}
	}
	return funcs
}

// cellsWritten returns the fields and variables that are written below the place.
func (x *explainer) cellsWritten() (cells []*program.Symbol) {
	for _, v := range x.below {
		for _, cell := range x.cellsWrittenBy(v) {
			if !slices.Contains(cells, cell) {
				cells = append(cells, cell)
			}
		}
	}
	return cells
}

// cellsWrittenBy returns the fields and variables that v writes, other than in objects that are new there.
func (x *explainer) cellsWrittenBy(v *program.Value) (cells []*program.Symbol) {
	for _, w := range x.WritesBy(v) {
		cell := w.Root.Symbol
		if last := w.Path.LastField(); last != nil {
			cell = last.Head
		} else if w.Root.Op != ir.Global {
			continue
		}
		if !w.IsLocal() && isCell(cell) {
			cells = append(cells, cell)
		}
	}
	return cells
}

// cellsHandedOver returns the maps and slices in the structs that the place gives to a tool, and the cells that a getter reads for it.
func (x *explainer) cellsHandedOver() (cells []*program.Symbol) {
	for _, v := range x.givenAway() {
		for _, field := range v.Type.Deref().Fields {
			if isCell(field) && field.Type.IsCollection() {
				cells = append(cells, field)
			}
		}
		if call, _ := v.Plain().Source(); call.IsCall() && v.Type.IsCollection() {
			for _, getter := range call.Callees() {
				cells = append(cells, cellsRead(getter.Values)...)
			}
		}
	}
	return cells
}

// cellsRead returns the fields and variables that some instructions use.
func cellsRead(values []*program.Value) (cells []*program.Symbol) {
	for _, v := range values {
		if (v.Op == ir.Field || v.Op == ir.Global) && isCell(v.Symbol) && !slices.Contains(cells, v.Symbol) {
			cells = append(cells, v.Symbol)
		}
	}
	return cells
}

// isCell reports whether a field or variable is the program's own, and could be declared policy.
func isCell(s *program.Symbol) bool {
	return s.Pkg != nil && declared.SymbolOf(s) != "" && (s.Type == nil || !s.Type.In(model.Mutex))
}

// users returns the declarations that use a field or variable.
func (x *explainer) users(cell *program.Symbol) (funcs []*program.Func) {
	for v := range x.Values() {
		if fn := v.Func().Outermost(); v.Symbol == cell && fn.Pos().Line != 0 && !slices.Contains(funcs, fn) {
			funcs = append(funcs, fn)
		}
	}
	return funcs
}

// unmodelled returns the calls of dependencies that have no model. Of the standard library,
// whose other calls only compute, it returns those by which the analysis loses sight of data.
func (x *explainer) unmodelled() (calls []Call) {
	seen := map[*program.Symbol]bool{}
	for _, v := range slices.Concat(x.below, x.rest()) {
		s := v.Symbol
		if !isUnmodelled(v) || seen[s] {
			continue
		}
		first, _, _ := strings.Cut(s.Path, "/")
		if !strings.Contains(first, ".") && !slices.Contains([]string{"reflect", ir.Missing}, first) {
			continue
		}
		seen[s] = true
		c := Call{Package: s.Path, Name: s.Name, Pos: v.Pos()}
		if strings.Contains(first, ".") && x.isClose(v.Func()) {
			c.Rows = rowsFor(v)
		}
		calls = append(calls, c)
	}
	return calls
}

// isUnmodelled reports whether the source calls a function of a library that has no model.
func isUnmodelled(v *program.Value) bool {
	if !v.IsCall() || !v.IsOpaque() || !v.HasPos() {
		return false
	}
	return v.Symbol != nil && v.Symbol.Pkg == nil && len(v.Symbol.Rows) == 0
}

// isClose reports whether fn is the function of the place, calls it, or is called at the place.
func (x *explainer) isClose(fn *program.Func) bool {
	if x.holds(fn) || slices.ContainsFunc(x.fn.Callers, func(call *program.Value) bool { return call.Func() == fn }) {
		return true
	}
	return slices.ContainsFunc(fn.Outermost().Callers, func(call *program.Value) bool { return slices.Contains(x.focus, call) })
}

func rowsFor(call *program.Value) (rows []Row) {
	hasReceiver, hasArguments := call.Mode&ir.Receiver != 0, len(call.Arguments()) > 0
	hasResult := slices.ContainsFunc(call.ResultTypes(), func(t *program.Type) bool { return !t.IsError() })
	add := func(applies bool, says, condition string) {
		if applies {
			rows = append(rows, Row{says, condition})
		}
	}
	add(len(call.Callbacks()) > 0, "callbacks: later", "it keeps the function, and calls it on events")
	add(hasReceiver && hasArguments, "effect: insert, subject: recv, key: arg0, data: [arg0...]", "it adds to a table")
	add(hasReceiver && hasArguments && hasResult, "effect: lookup, subject: recv, key: arg0", "it looks a key up in a table")
	add(hasArguments && typestate.CanFail(call), "effect: record, data: [arg0...]", "it stores its arguments durably")
	add(hasArguments && hasResult, `same: ["arg0 -> result"]`, "it returns the memory that it is given")
	add(hasResult && len(call.Callbacks()) == 0, "source: own-env", "it reads the environment")
	return rows
}

// rest returns all the instructions of the function, and the calls that it is given to.
func (x *explainer) rest() (values []*program.Value) {
	for _, fn := range x.Funcs {
		if x.holds(fn) {
			values = slices.Concat(values, fn.Values, fn.Callers)
		}
	}
	return values
}
