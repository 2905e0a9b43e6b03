package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// An instance is a function in one calling context.
type instance struct {
	fn     *program.Func
	call   *program.Value // nil for the instance that all callers share
	caller *instance

	nodes   []*node // by the Seq of the value
	results []*node
}

// maxClonedSize is the most references that a function, with the clones of its callees, may handle and still be cloned.
const maxClonedSize = 160

// isCloned reports whether each static call of fn gets an instance of its own.
func (a *Analysis) isCloned(fn *program.Func) bool { return a.sizeOfClone(fn) > 0 }

// sizeOfClone returns how many references a clone of fn handles, or 0 if fn is not cloned.
func (a *Analysis) sizeOfClone(fn *program.Func) int {
	size, known := a.clonedSize[fn]
	if known || fn.Parent != nil || !movesReferences(fn) {
		return size
	}
	// A function that is reached again while it is being measured is recursive, and too large.
	a.clonedSize[fn] = maxClonedSize + 1
	size = 1
	for _, v := range fn.Values {
		if v.Op != ir.Const && isTracked(v.Type) {
			size++
		}
		if v.Op == ir.Call && v.Symbol.Func != nil {
			size += a.sizeOfClone(v.Symbol.Func)
		}
	}
	if size > maxClonedSize {
		size = 0
	}
	a.clonedSize[fn] = size
	return size
}

// movesReferences reports whether fn may return a reference, or store one of its arguments in another.
func movesReferences(fn *program.Func) bool {
	if slices.ContainsFunc(fn.Results, isTracked) {
		return true
	}
	return countTracked(fn.Params) > 1 && slices.ContainsFunc(fn.Values, mayJoinArguments)
}

// mayJoinArguments reports whether an instruction may bring two arguments of its function together. A call of stored
// listeners does not count: each has one instance for all its callers, so clones would only repeat the dispatch.
func mayJoinArguments(v *program.Value) bool {
	switch v.Op {
	case ir.Store, ir.Update, ir.Send, ir.Select, ir.Call, ir.Closure:
		return countTracked(v.Args) > 1
	case ir.Invoke, ir.Apply:
		return v.Args[0].Plain().Op == ir.Param
	}
	return false
}

func countTracked(values []*program.Value) (n int) {
	for _, v := range values {
		if isTracked(v.Type) {
			n++
		}
	}
	return n
}

func (a *Analysis) sharedInstance(fn *program.Func) *instance {
	in := a.shared[fn]
	if in == nil {
		in = &instance{fn: fn}
		a.shared[fn] = in
		a.instantiate(in)
	}
	return in
}

// calleeInstance returns the instance of fn that a static call in caller runs.
func (a *Analysis) calleeInstance(caller *instance, call *program.Value, fn *program.Func) *instance {
	if !a.isCloned(fn) {
		return a.sharedInstance(fn)
	}
	in := &instance{fn: fn, call: call, caller: caller}
	a.instantiate(in)
	return in
}

func (a *Analysis) instantiate(in *instance) {
	a.instances[in.fn] = append(a.instances[in.fn], in)
	in.nodes = make([]*node, len(in.fn.Values))
	in.results = nodesFor(in.fn.Results)
	for _, v := range in.fn.Values {
		a.constrain(in, v)
	}
}

func nodesFor(types []*program.Type) []*node {
	nodes := make([]*node, len(types))
	for i, t := range types {
		if isTracked(t) {
			nodes[i] = newNode(t)
		}
	}
	return nodes
}

// node returns the set of v, or nil if it is not tracked.
func (in *instance) node(v *program.Value) *node {
	if n := in.nodes[v.Seq()]; n != nil {
		return n
	}
	var n *node
	switch {
	case v.Type.Kind == ir.Tuple:
		if slices.ContainsFunc(v.Type.Parts, isTracked) {
			n = &node{parts: nodesFor(v.Type.Parts)}
		}
	case !isTracked(v.Type):
	case v.Op == ir.Extract:
		n = in.result(v.Args[0], int(v.Int()))
	case v.Op == ir.Copy && isTracked(v.Args[0].Type) && !v.IsEmptyReslice():
		n = in.node(v.Args[0])
	default:
		n = newNode(v.Type)
	}
	in.nodes[v.Seq()] = n
	return n
}

// result returns the set of result number i of v, which need not be a tuple.
func (in *instance) result(v *program.Value, i int) *node {
	n := in.node(v)
	if v.Type.Kind != ir.Tuple {
		if i > 0 {
			return nil
		}
		return n
	}
	if n == nil || i >= len(n.parts) {
		return nil
	}
	return n.parts[i]
}

// agrees reports whether the instance may be the one that runs in frame f.
func (in *instance) agrees(f *program.Frame) bool {
	for ; f != nil && in.call != nil; in, f = in.caller, f.Caller {
		if in.call != f.Call {
			return false
		}
	}
	return true
}
