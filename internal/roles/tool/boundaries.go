package tool

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/words"
)

// A Boundary is a place where values cross to tool code in the runtime's own process.
type Boundary struct {
	At       *program.Value
	Given    []*program.Value
	Tool     string // what receives them, in the user's words
	Evidence string
	Returns  bool // the results of At are the tool's
}

func (r *Tools) findBoundaries() {
	plugins := r.Count(model.Symbol) > 0
	for v := range r.Values() {
		if !v.IsCall() || !v.HasPos() {
			continue
		}
		if row := r.Row(v, nil, model.Expose); row != nil {
			why := v.Symbol.String() + " binds a Go value in a guest"
			r.Boundaries = append(r.Boundaries, &Boundary{At: v, Given: v.Data(row), Tool: "the script", Evidence: why})
		} else if why := r.toolBehind(v, plugins); why != "" {
			r.Boundaries = append(r.Boundaries, &Boundary{At: v, Given: v.Arguments(), Tool: v.CalleeName(), Evidence: why, Returns: true})
		}
	}
	if plugins {
		r.findPluginVariables()
	}
}

// toolBehind says why a call runs tool code, or returns "".
func (r *Tools) toolBehind(call *program.Value, plugins bool) string {
	if r.declared.GivesCall("tool", call) {
		return "it is declared a tool"
	}
	if call.Op == ir.Call {
		return ""
	}
	callee := call.Args[0]
	switch t := callee.Type; {
	case r.declared.Withdraws("tool", t.Symbol) || r.declared.Withdraws("tool", call.Symbol):
		return ""
	case r.declared.Gives("tool", t.Symbol):
		return t.Name() + " is declared a tool"
	case IsExtensionPoint(t):
		return t.Name() + " is an extension point"
	case t.IsError() || t.IsLibrary():
		return ""
	}
	// A tool may be asked for an optional interface, or called through a method value or a type parameter.
	if from := callee.Plain(); from.Op == ir.Bound || from.Op == ir.Assert || from.Op == ir.Extract && from.Args[0].Op == ir.Assert {
		if from.Op == ir.Extract {
			from = from.Args[0]
		}
		if t := from.Args[0].Type; IsExtensionPoint(t) {
			return t.Name() + " is an extension point"
		}
	}
	if callee.Type.Kind == ir.TypeParam && call.Symbol != nil && call.Symbol.Pkg != nil {
		if t := r.Holder(call.Symbol).Type; t != nil && IsExtensionPoint(t) {
			return t.Name() + " is an extension point"
		}
	}
	if plugins && r.isPluginValue(callee) {
		return "it comes from plugin.Lookup"
	}
	return ""
}

func (r *Tools) isPluginValue(v *program.Value) bool {
	return slices.ContainsFunc(r.Origins(valueflow.Ref{Value: v}), func(s *valueflow.Step) bool {
		site := s.Site()
		isToolsResult := site.Op == ir.Apply && site != v && slices.ContainsFunc(r.Boundaries, func(b *Boundary) bool { return b.At == site })
		return isToolsResult || r.Row(site, nil, model.Symbol) != nil
	})
}

// findPluginVariables finds stores to a plugin's own variables.
func (r *Tools) findPluginVariables() {
	for _, w := range r.Writes {
		if site, _ := w.Root.Source(); w.At.Op == ir.Store && r.Row(site, nil, model.Symbol) != nil {
			const why = "it is a variable from plugin.Lookup"
			r.Boundaries = append(r.Boundaries, &Boundary{At: w.At, Given: []*program.Value{w.Value}, Tool: "the plugin", Evidence: why})
		}
	}
}

// IsExtensionPoint reports whether tool code stands behind values of type t.
func IsExtensionPoint(t *program.Type) bool {
	name := strings.TrimSuffix(strings.TrimSuffix(t.Name(), "Func"), "Fn")
	callable := t.Kind == ir.Signature || t.Kind == ir.Interface && len(t.Methods) > 0
	return callable && !t.IsLibrary() && words.ExtensionPoint.Ends(name) && !strings.HasSuffix(name, "s")
}
