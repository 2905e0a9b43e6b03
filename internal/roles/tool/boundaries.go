package tool

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/pointsto"
	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/analysis/valueflow"
	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
	"github.com/policylint/policylint/internal/roles/evidence"
	"github.com/policylint/policylint/internal/roles/names"
)

// A Boundary is a place where control or values cross to tool code in the runtime's own process.
type Boundary struct {
	At       *program.Value
	Given    []*program.Value
	Tool     string // what receives them, in the user's words
	Evidence evidence.Case
	Returns  bool // the results of At are the tool's
}

// Level says how well it is shown that tool code lies behind the boundary.
func (b *Boundary) Level() evidence.Level { return b.Evidence.Level() }

// A BuiltIn is a tool whose code is in sight. Its boundary is where it becomes the value of an extension point.
type BuiltIn struct {
	Boundary
	Methods []*program.Func // those of the extension point
}

func (r *Tools) findBoundaries() {
	for v := range r.Values() {
		switch {
		case r.isWithdrawn(v):
		case v.Op == ir.Box && IsExtensionPoint(v.Type):
			r.addBuiltIn(v)
		case v.IsCall() && v.HasPos():
			r.addBoundary(v)
		case v.Op == ir.Store && r.isLoaded(v.Args[0]):
			b := &Boundary{At: v, Given: v.Args[1:], Tool: "the plugin"}
			b.Evidence.Add(evidence.GuestCode, "it is a variable from plugin.Lookup")
			r.Boundaries = append(r.Boundaries, b)
		}
	}
}

func (r *Tools) addBuiltIn(box *program.Value) {
	t := box.Args[0].Type
	b := &BuiltIn{Boundary: Boundary{At: box, Tool: t.Name()}}
	b.Evidence.Add(evidence.ExtensionPoint, "it is used as a %s", box.Type.Name())
	for _, m := range box.Type.Methods {
		if fn := t.Method(m.Name); fn != nil {
			b.Methods = append(b.Methods, fn)
		}
	}
	if len(b.Methods) > 0 && !r.declared.Withdraws("tool", box.Type.Symbol) {
		r.BuiltIn = append(r.BuiltIn, b)
	}
}

func (r *Tools) addBoundary(call *program.Value) {
	b := &Boundary{At: call, Given: call.Arguments(), Tool: call.CalleeName(), Returns: true}
	if row := r.Row(call, nil, model.Expose); row != nil {
		b = &Boundary{At: call, Given: call.Data(row), Tool: "the script"}
		b.Evidence.Add(evidence.GuestCode, "%s binds a Go value in a guest", call.Symbol)
	} else if row := r.Row(call, nil, model.HostFunction); row != nil {
		b = &Boundary{At: call, Given: call.Data(row), Tool: "the guest"}
		b.Evidence.Add(evidence.GuestCode, "guest code can call what %s is given", call.Symbol)
	} else {
		r.weighCall(call, &b.Evidence)
	}
	if b.Level() > evidence.Rejected {
		r.Boundaries = append(r.Boundaries, b)
	}
}

// weighCall adds the evidence that a call runs tool code.
func (r *Tools) weighCall(call *program.Value, c *evidence.Case) {
	if r.declared.GivesCall("tool", call) {
		c.Add(evidence.Declared, "it is declared a tool")
		return
	}
	if call.Op == ir.Call {
		return
	}
	callee := call.Args[0]
	t := callee.Type
	switch {
	case r.declared.Withdraws("tool", t.Symbol) || r.declared.Withdraws("tool", call.Symbol):
		c.Add(evidence.Withdrawn, "it is declared to be no tool")
	case r.declared.Gives("tool", t.Symbol):
		c.Add(evidence.Declared, "%s is declared a tool", t.Name())
	case r.isLoaded(callee):
		c.Add(evidence.GuestCode, "it comes from plugin.Lookup")
	case r.isScriptFunction(callee):
		c.Add(evidence.GuestCode, "it is a function of a script")
	default:
		if point := r.extensionPointOf(call); point != nil {
			c.Add(evidence.ExtensionPoint, "%s is an extension point", point.Name())
		}
	}
}

// extensionPointOf returns the extension point that a dynamic call goes through, or nil.
// A tool may also be asked for an optional interface, or called through a method value or a type parameter.
func (r *Tools) extensionPointOf(call *program.Value) *program.Type {
	callee := call.Args[0]
	types := []*program.Type{callee.Type}
	if from, _ := callee.Plain().Source(); from.Op == ir.Bound || from.Op == ir.Assert {
		types = append(types, from.Args[0].Type)
	}
	if callee.Type.Kind == ir.TypeParam && call.Op == ir.Invoke && r.Holder(call.Symbol).Type != nil {
		types = append(types, r.Holder(call.Symbol).Type)
	}
	if i := slices.IndexFunc(types, IsExtensionPoint); i >= 0 && !callee.Type.IsLibrary() {
		return types[i]
	}
	return nil
}

// isLoaded reports whether v may be a symbol of a plugin, or something that such a symbol returns.
func (r *Tools) isLoaded(v *program.Value) bool {
	return len(r.Calls(model.Symbol)) > 0 && r.comesFromPlugin(v, map[*program.Value]bool{})
}

func (r *Tools) comesFromPlugin(v *program.Value, seen map[*program.Value]bool) bool {
	if seen[v] {
		return false
	}
	seen[v] = true
	return slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: v}), func(l *pointsto.Location) bool {
		made, _ := l.Object.Site.Source()
		if made.Op == ir.Apply {
			return r.comesFromPlugin(made.Args[0], seen)
		}
		return r.Row(made, nil, model.Symbol) != nil
	})
}

// MayBeLoaded reports whether the code behind a boundary may come from a plugin, whatever else is in sight there.
func (r *Tools) MayBeLoaded(b *Boundary) bool { return b.Evidence.Has(evidence.GuestCode) }

// isScriptFunction reports whether a func value is one that a script engine has made of a script's function.
func (r *Tools) isScriptFunction(v *program.Value) bool {
	if v.Type.Kind != ir.Signature {
		return false
	}
	return slices.ContainsFunc(r.PointsTo(valueflow.Ref{Value: v}), func(l *pointsto.Location) bool {
		made, _ := l.Object.Site.Source()
		return r.Row(made, nil, model.GuestFunction) != nil
	})
}

// IsGetter reports whether a call passes nothing to the tool and cannot fail, as one of Name. It only asks about the tool.
func (b *Boundary) IsGetter() bool {
	results := b.At.ResultTypes()
	if !b.Returns || b.At.Op != ir.Invoke || len(b.Given) > 0 {
		return false
	}
	return len(results) > 0 && !slices.ContainsFunc(results, (*program.Type).IsError)
}

// IsExtensionPoint reports whether tool code stands behind values of type t.
func IsExtensionPoint(t *program.Type) bool {
	isFunc := t.Kind == ir.Signature && !isFactory(t)
	isInterface := t.Kind == ir.Interface && len(t.Methods) > 0
	if !isFunc && !isInterface {
		return false
	}
	return !t.IsLibrary() && names.IsExtensionPoint(t.Name())
}

// isFactory reports whether a func type returns one of the program's interfaces, as "func(Tool) Tool" does.
// It makes or wraps an implementation, and the tool's work is done by the methods of that.
func isFactory(t *program.Type) bool {
	if len(t.Parts) == 0 {
		return false
	}
	made := t.Parts[0]
	return made.Kind == ir.Interface && made.Symbol != nil && made.Symbol.Pkg != nil
}

// IsBuiltIn reports whether fn is a method by which a built-in tool is run.
func (r *Tools) IsBuiltIn(fn *program.Func) bool {
	return fn.Receiver() != nil && slices.ContainsFunc(r.BuiltIn, func(b *BuiltIn) bool { return slices.Contains(b.Methods, fn) })
}
