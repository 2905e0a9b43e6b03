package typestate

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
)

// A key identifies what a fact is about, so that two spellings of one condition share it.
type key struct {
	root     *program.Value
	path     *valueflow.Path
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
	return e.intern(key{root: place.Root, path: place.Path, loaded: true}), !place.Path.Has(program.Elem)
}

// keyOf returns the key for the truth of v, and whether v is its negation.
func (e *Explorer[S]) keyOf(v *program.Value) (id int32, negated bool) {
	if outcome := e.outcomeOf(v); outcome != nil {
		return e.intern(key{root: outcome}), false
	}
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

// mentions reports whether a key is, or is made of, one that satisfies match.
func (e *Explorer[S]) mentions(id int32, match func(int32) bool) bool {
	k := e.homes[id]
	return match(id) || k.operator != "" && (e.mentions(k.x, match) || e.mentions(k.y, match))
}

func (e *Explorer[S]) isCapturedBy(id int32, fn *program.Func) bool {
	k := e.homes[id]
	return k.loaded && slices.ContainsFunc(fn.FreeVars, func(v *program.Value) bool { return v.Binding() == k.root })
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
