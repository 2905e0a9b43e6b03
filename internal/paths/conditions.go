package paths

import (
	"slices"

	"github.com/policylint/policylint/internal/flow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/program"
)

// A key identifies what a fact is about, so that two spellings of one condition share it.
type key struct {
	root     *program.Value
	path     *flow.Path
	loaded   bool   // it is what the place holds
	operator string // it is a comparison or a pure call, of these
	x, y     int32
}

func (e *Explorer[S]) intern(k key) int32 {
	id, ok := e.keys[k]
	if !ok {
		id = int32(len(e.homes))
		e.keys[k], e.homes = id, append(e.homes, k)
	}
	return id
}

func (e *Explorer[S]) placeKey(addr *program.Value) (int32, bool) {
	place := e.Graph.PlaceOf(addr)
	return e.intern(key{root: place.Root, path: place.Path, loaded: true}), !place.Path.Has(flow.Elem)
}

// keyOf returns the key for the truth of v, and whether v is its negation.
func (e *Explorer[S]) keyOf(v *program.Value) (id int32, negated bool) {
	switch {
	case v.Op == ir.Not:
		id, negated = e.keyOf(v.Args[0])
		return id, !negated
	case v.Op == ir.Copy && len(v.Args) == 1, v.IsBuiltin("len"):
		return e.keyOf(v.Args[0])
	case v.Op == ir.Load:
		if id, ok := e.placeKey(v.Args[0]); ok {
			return id, false
		}
	case v.Op == ir.Field && v.Mode&ir.Address == 0:
		id, _ = e.placeKey(v)
		return id, false
	case v.Op == ir.Binary && v.Type.Kind == ir.Bool:
		operator := v.Text()
		x, flipped := e.keyOf(v.Args[0])
		if v.Args[1].IsZero() && (operator == "==" || operator == "!=" || operator == ">" && v.Args[0].IsBuiltin("len")) {
			return x, flipped != (operator == "==")
		}
		y, _ := e.keyOf(v.Args[1])
		if opposite, ok := opposites[operator]; ok {
			operator, negated = opposite, true
		}
		if !flipped {
			return e.intern(key{operator: operator, x: x, y: y}), negated
		}
		negated = false
	case v.Op == ir.Call && v.Type.Kind == ir.Bool && len(v.Args) == 1 && v.Args[0].Type.Kind != ir.Pointer:
		// A predicate of a value, such as t.IsZero(), gives the same answer twice.
		x, _ := e.keyOf(v.Args[0])
		return e.intern(key{operator: v.Symbol.ID(), x: x, y: x}), false
	}
	return e.intern(key{root: v}), false
}

var opposites = map[string]string{"!=": "==", ">=": "<", "<=": ">"}

func (e *Explorer[S]) truth(v *program.Value, fs facts) Truth {
	switch {
	case v.Op == ir.Const && v.Type.Kind == ir.Int:
		return Truth(v.Int())
	case v.Op == ir.Const:
		return truthOf(!v.IsZero())
	case v.Op == ir.Box, v.Op == ir.Alloc && v.Type.Kind == ir.Pointer, v.Op == ir.Closure:
		return NonZero
	case v.IsGlobalLoad() && v.Type.IsError():
		return NonZero
	case v.Op == ir.Copy && v.Args[0].Op == ir.Alloc && len(v.Args) == 1:
		return NonZero // a slice literal
	case v.Op == ir.Not:
		return e.truth(v.Args[0], fs).not()
	case v.Op == ir.Binary && (v.Text() == "==" || v.Text() == "!="):
		if t := equal(e.truth(v.Args[0], fs), e.truth(v.Args[1], fs)); t != Unknown && v.Text() == "==" {
			return t
		} else if t != Unknown {
			return t.not()
		}
	}
	id, negated := e.keyOf(v)
	t := fs.get(id)
	if negated {
		return t.not()
	}
	if t == Unknown && v.IsCall() {
		return e.truthOfCall(v, fs)
	}
	return t
}

func equal(x, y Truth) Truth {
	switch {
	case x == Unknown || y == Unknown:
		return Unknown
	case x == Zero || y == Zero || x != NonZero && y != NonZero:
		return truthOf(x == y)
	}
	return Unknown
}

// truthOfCall knows the calls that make, join, wrap and test errors.
func (e *Explorer[S]) truthOfCall(call *program.Value, fs facts) Truth {
	if e.Graph.Row(call, nil, model.Fail) != nil || call.Type.IsError() && e.alwaysFails(call) {
		return NonZero
	}
	if row := e.Graph.Row(call, nil, model.Combine); row != nil {
		errs, listed := e.Graph.Elements(call.Data(row)[0])
		if !listed {
			errs = call.Data(row)
		}
		joined := Zero
		for _, err := range errs {
			if t := e.truth(err, fs); t == NonZero || t == Unknown && joined == Zero {
				joined = t
			}
		}
		return joined
	}
	if call.IsOpaque() && call.Type.Kind == ir.Bool && len(call.Args) > 0 && call.Args[0].Type.IsError() && e.truth(call.Args[0], fs) == Zero {
		return Zero
	}
	return Unknown
}

func (e *Explorer[S]) alwaysFails(call *program.Value) bool {
	callees := call.Callees()
	return len(callees) == 1 && !slices.ContainsFunc(callees[0].Returns, func(ret *program.Value) bool {
		return ret.Args[0].Op != ir.Box && e.Graph.Row(ret.Args[0], nil, model.Fail) == nil
	})
}

// assume returns the facts after cond turns out as holds, and whether it can.
func (r *run[S]) assume(cond *program.Value, holds bool, fs facts) (facts, bool) {
	if t := r.truth(cond, fs); t != Unknown {
		return fs, (t != Zero) == holds
	}
	id, negated := r.keyOf(cond)
	if cond.Op == ir.Binary && cond.Args[1].IsZero() && holds == negated && r.Assume != nil {
		tested := cond.Args[0]
		if tested.IsBuiltin("len") {
			tested = tested.Args[0]
		}
		if tested.Type.Kind == ir.String && r.Assume(flow.Ref{Value: tested, Frame: r.frame}) {
			return fs, false
		}
	}
	if r.uses(cond.Func())[id] < 2 {
		return fs, true
	}
	return fs.with(id, truthOf(holds != negated)), true
}

func (r *run[S]) assumeNonEmpty(collection *program.Value, holds bool, fs facts) (facts, bool) {
	if !holds && r.Assume != nil && r.Assume(flow.Ref{Value: collection, Frame: r.frame}) {
		return fs, false
	}
	if t := r.truth(collection, fs); t != Unknown && (t == Zero || collection.Op != ir.Alloc) {
		return fs, (t != Zero) == holds
	}
	id, _ := r.keyOf(collection)
	if r.uses(collection.Func())[id] < 2 {
		return fs, true
	}
	return fs.with(id, truthOf(holds)), true
}

// uses counts how often a function tests or hands on each key. What is used once is not worth remembering.
func (e *Explorer[S]) uses(fn *program.Func) map[int32]int {
	if counts, ok := e.tested[fn]; ok {
		return counts
	}
	counts := map[int32]int{}
	e.tested[fn] = counts
	for _, v := range fn.Values {
		if v.Op == ir.Closure || v.Op == ir.FreeVar {
			e.countCaptured(v, counts)
		}
		if v.Op == ir.If {
			tested := v.Args[0]
			if loop := v.Block.Loop(); loop != nil && loop.Header == v.Block && rangedOver(v.Block) != nil {
				tested = rangedOver(v.Block)
			}
			id, _ := e.keyOf(tested)
			counts[id]++
			continue
		}
		if v.Op != ir.Return && v.Op != ir.Phi && v.Op != ir.Store && len(v.Callees()) == 0 {
			continue
		}
		for _, arg := range v.Args {
			if arg.Type.Kind == ir.Bool || arg.Type.IsError() || v.IsCall() && (arg.Type.Kind == ir.String || arg.Type.Kind == ir.Slice) {
				id, _ := e.keyOf(arg)
				counts[id]++
			}
		}
	}
	return counts
}

// countCaptured counts a flag or list that a closure shares with its maker as used by the other of them.
func (e *Explorer[S]) countCaptured(v *program.Value, counts map[int32]int) {
	for _, variable := range append([]*program.Value{v}, v.Args...) {
		if t := variable.Type; t.Kind == ir.Pointer && (t.Elem.Kind == ir.Bool || t.Elem.Kind == ir.Slice) {
			id, _ := e.placeKey(variable)
			counts[id]++
		}
	}
}

// statusIndex returns which result tells success from failure, or -1.
func statusIndex(results []*program.Type) int {
	last := len(results) - 1
	if last >= 0 && results[last].IsStatus() {
		return last
	}
	if i := slices.IndexFunc(results, func(t *program.Type) bool { return t.Kind == ir.Bool }); i >= 0 {
		return i
	}
	if last == 0 {
		return 0
	}
	return -1
}

// CanFail reports whether a call has a result by which it reports failure.
func CanFail(call *program.Value) bool {
	results := call.ResultTypes()
	i := statusIndex(results)
	return i >= 0 && results[i].IsStatus()
}

func (e *Explorer[S]) status(ret *program.Value, fs facts) Truth {
	if i := statusIndex(ret.Func().Results); i >= 0 {
		return e.truth(ret.Args[i], fs)
	}
	return Unknown
}

// flagIndex returns the boolean among results that end in an error, or -1.
func flagIndex(results []*program.Type) int {
	if len(results) < 2 || !results[len(results)-1].IsError() {
		return -1
	}
	return slices.IndexFunc(results, func(t *program.Type) bool { return t.Kind == ir.Bool })
}

// flags holds the two values that an Outcome's flag may point to, so that equal flags are equal pointers.
var flags = [2]Truth{Zero, NonZero}

func (e *Explorer[S]) flag(ret *program.Value, fs facts) *Truth {
	if i := flagIndex(ret.Func().Results); i >= 0 {
		if known := slices.Index(flags[:], e.truth(ret.Args[i], fs)); known >= 0 {
			return &flags[known]
		}
	}
	return nil
}

// learn returns the facts after an instruction has had an outcome.
func (e *Explorer[S]) learn(v *program.Value, o Outcome[S], fs facts) facts {
	switch {
	case v.Op == ir.Store:
		if id, ok := e.placeKey(v.Args[0]); ok {
			t := e.truth(v.Args[1], fs)
			if kind := v.Args[1].Type.Kind; kind != ir.Bool && kind != ir.Interface && kind != ir.Int && !spillsList(v) || e.homes[id].path != nil && kind == ir.Int {
				t = Unknown
			}
			return fs.keep(func(f fact) bool { return !e.mentions(f.key, func(k int32) bool { return k == id }) }).with(id, t)
		}
	case v.IsCall() || v.IsReceive():
		if targets := v.Targets(); slices.ContainsFunc(targets, func(fn *program.Func) bool { return fn.Parent != nil }) && !v.IsConcurrent() {
			fs = fs.keep(func(f fact) bool {
				return !slices.ContainsFunc(targets, func(fn *program.Func) bool { return e.isCapturedBy(f.key, fn) })
			})
		}
		for _, f := range o.captured {
			fs = fs.with(f.key, f.truth)
		}
		if i := flagIndex(v.ResultTypes()); i >= 0 && o.flag != nil && v.Result(i) != nil {
			fs = fs.with(e.intern(key{root: v.Result(i)}), *o.flag)
		}
		if i := statusIndex(v.ResultTypes()); i >= 0 && v.Result(i) != nil && len(v.Result(i).Users()) > 0 {
			return fs.with(e.intern(key{root: v.Result(i)}), o.Status)
		}
	}
	return fs
}

// spillsList reports whether a store only moves a list parameter to the variable that a closure captures.
func spillsList(store *program.Value) bool {
	return store.Args[0].Op == ir.Alloc && store.Args[1].Op == ir.Param && store.Args[1].Type.Kind == ir.Slice
}

// mentions reports whether a key is, or is made of, one that satisfies match.
func (e *Explorer[S]) mentions(id int32, match func(int32) bool) bool {
	k := e.homes[id]
	return match(id) || k.operator != "" && (e.mentions(k.x, match) || e.mentions(k.y, match))
}

func (e *Explorer[S]) isCapturedBy(id int32, fn *program.Func) bool {
	k := e.homes[id]
	return k.loaded && slices.ContainsFunc(fn.FreeVars, func(v *program.Value) bool { return v.Binding() == k.root })
}

func (e *Explorer[S]) shared(fs facts, fn *program.Func) facts {
	return fs.keep(func(f fact) bool { return e.isCapturedBy(f.key, fn) })
}

// given returns what a callee starts out knowing, and whether that includes an error's being nil or not,
// or a flag or list that it may branch on.
func (e *Explorer[S]) given(call *program.Value, callee *program.Func, fs facts) (given facts, telling bool) {
	given = e.shared(fs, callee)
	if call.IsOpaque() {
		return given, false
	}
	for _, param := range callee.Params {
		arg := call.ArgumentFor(param)
		if arg == nil || arg.Op != ir.Const && arg.Type.Kind == ir.Pointer {
			continue
		}
		if t := e.truth(arg, fs); t != Unknown && len(param.Users()) > 0 {
			given = given.with(e.intern(key{root: param}), t)
			telling = telling || param.Type.IsError() || arg.Type.Kind == ir.Bool || arg.Type.Kind == ir.Slice && arg.Op == ir.Param
		}
	}
	return given, telling
}

// Past this many facts, no condition is tried both ways, which bounds the cases.
const maxFacts = 8

// copiedFlag returns the flag that an instruction copies to a local variable, if both are used again.
func (e *Explorer[S]) copiedFlag(v *program.Value, fs facts) (int32, bool) {
	if v.Op != ir.Store || v.Args[1].Type.Kind != ir.Bool || v.Args[0].Op != ir.Alloc || len(fs) >= maxFacts || e.truth(v.Args[1], fs) != Unknown {
		return 0, false
	}
	id, _ := e.keyOf(v.Args[1])
	variable, _ := e.placeKey(v.Args[0])
	return id, e.uses(v.Func())[id] > 1 && e.uses(v.Func())[variable] > 0
}

// steering returns a flag or list that may decide among the outcomes of a call, and that the caller uses again.
// Trying the call with it set and unset ties the callee's branches to the caller's.
func (e *Explorer[S]) steering(call *program.Value, fs facts) (int32, bool) {
	if call.IsOpaque() || call.IsConcurrent() || len(fs) >= maxFacts {
		return 0, false
	}
	changes := slices.ContainsFunc(call.Callees(), e.Enters)
	for _, arg := range call.Args {
		if arg.Type.Kind != ir.Bool && (arg.Type.Kind != ir.Slice || !changes) || e.truth(arg, fs) != Unknown {
			continue
		}
		if id, _ := e.keyOf(arg); e.uses(call.Func())[id] > 1 {
			return id, true
		}
	}
	return 0, false
}

// cross returns the facts after control passes from one block to the next.
func (e *Explorer[S]) cross(from, to *program.Block, fs facts) facts {
	after := fs
	if loop := to.Loop(); loop != nil && loop.Header == to && loop.Contains(from) {
		// The next turn computes the loop's values anew.
		after = fs.keep(func(f fact) bool {
			return !e.mentions(f.key, func(id int32) bool {
				root := e.homes[id].root
				return root != nil && root.Func() == to.Func && loop.Contains(root.Block)
			})
		})
	}
	edge := slices.Index(to.Preds, from)
	for _, v := range to.Values {
		if v.Op == ir.Phi && (v.Type.Kind != ir.Int || v.Type.Symbol != nil) {
			after = after.with(e.intern(key{root: v}), e.truth(v.Args[edge], fs))
		}
	}
	// What no later instruction can mention is dropped, so that equal paths merge.
	return after.keep(func(f fact) bool {
		k := e.homes[f.key]
		if k.root == nil || k.loaded || k.root.Func() != to.Func {
			return true
		}
		return k.root.Block == to || k.root.Block.Dominates(to) && (k.root.Op == ir.Param || usedFrom(k.root, to))
	})
}

// usedFrom reports whether v, or a test of it, may still be used once control is at b.
func usedFrom(v *program.Value, b *program.Block) bool {
	return slices.ContainsFunc(v.Users(), func(user *program.Value) bool {
		if b.Reaches(user.Block) || user.Block.Loop() != nil && !user.Block.Loop().Contains(v.Block) {
			return true
		}
		return (user.Op == ir.Binary || user.Op == ir.Not || user.Op == ir.Copy || user.Op == ir.Store || user.IsCall() && user.IsOpaque()) && (user.Op == ir.Store || usedFrom(user, b))
	})
}
