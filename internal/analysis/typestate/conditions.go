package typestate

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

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
	if e.makesError(call) || call.Type.IsError() && e.alwaysFails(call) {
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

// makesError reports whether v is a library call whose error is never nil.
func (e *Explorer[S]) makesError(v *program.Value) bool {
	return e.Graph.Row(v, nil, model.Fail) != nil || e.asksDoneContext(v)
}

func (e *Explorer[S]) alwaysFails(call *program.Value) bool {
	callees := call.Callees()
	return len(callees) == 1 && !slices.ContainsFunc(callees[0].Returns, func(ret *program.Value) bool {
		return ret.Args[0].Op != ir.Box && !e.makesError(ret.Args[0])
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
		if tested.Type.Kind == ir.String && r.Assume(valueflow.Ref{Value: tested, Frame: r.frame}) {
			return fs, false
		}
	}
	if r.uses(cond.Func())[id] < 2 {
		return fs, true
	}
	return fs.with(id, truthOf(holds != negated)), true
}

func (r *run[S]) assumeNonEmpty(collection *program.Value, holds bool, fs facts) (facts, bool) {
	if !holds && r.Assume != nil && r.Assume(valueflow.Ref{Value: collection, Frame: r.frame}) {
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

// learn returns the facts after an instruction has had an outcome.
func (e *Explorer[S]) learn(v *program.Value, o Outcome[S], fs facts) facts {
	switch {
	case v.Op == ir.Store:
		if id, ok := e.placeKey(v.Args[0]); ok {
			t := e.truth(v.Args[1], fs)
			kind := v.Args[1].Type.Kind
			isFollowed := kind == ir.Bool || kind == ir.Interface || kind == ir.Int && e.homes[id].path == nil || spillsList(v)
			if !isFollowed {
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
		if hasOutcomeAndError(v) {
			return fs.with(e.intern(key{root: v}), o.Status)
		}
		if i := statusIndex(v.ResultTypes()); i >= 0 && v.Result(i) != nil && len(v.Result(i).Users()) > 0 {
			if outcome := e.outcomeOf(v.Result(i)); outcome != nil && o.Status != Unknown {
				return fs.with(e.intern(key{root: outcome}), o.Status)
			}
			return fs.with(e.intern(key{root: v.Result(i)}), o.Status)
		}
	}
	return fs
}

// spillsList reports whether a store only moves a list parameter to the variable that a closure captures.
func spillsList(store *program.Value) bool {
	return store.Args[0].Op == ir.Alloc && store.Args[1].Op == ir.Param && store.Args[1].Type.Kind == ir.Slice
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
	tests := []*program.Value{v}
	for i := 0; i < len(tests); i++ {
		for _, user := range tests[i].Users() {
			if loop := user.Block.Loop(); user.Op == ir.Store || b.Reaches(user.Block) || loop != nil && !loop.Contains(tests[i].Block) {
				return true
			}
			isTest := user.Op == ir.Binary || user.Op == ir.Not || user.Op == ir.Copy || user.IsOpaque()
			if isTest && !slices.Contains(tests, user) {
				tests = append(tests, user)
			}
		}
	}
	return false
}

// rangedOver returns the collection whose length decides whether the loop headed by b runs at all.
func rangedOver(b *program.Block) *program.Value {
	switch cond := b.Condition(); {
	case cond.Op == ir.Extract && cond.Args[0].Op == ir.Other:
		return cond.Args[0].Args[0].Args[0]
	case cond.Op == ir.Binary && cond.Text() == "<" && cond.Args[1].IsBuiltin("len") && startsAtZero(cond.Args[0]):
		return cond.Args[1].Args[0]
	}
	return nil
}

// startsAtZero recognizes the counter of a range loop, which go/ssa starts at -1, and that of a plain one.
func startsAtZero(counter *program.Value) bool {
	var start int64
	if counter.Op == ir.Binary {
		counter, start = counter.Args[0], -1
	}
	return counter.Op == ir.Phi && counter.Args[0].Op == ir.Const && counter.Args[0].Int() == start
}
