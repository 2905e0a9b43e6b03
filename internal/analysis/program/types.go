package program

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Type is a Go type. Named types, and unnamed ones without members, are canonical.
type Type struct {
	Kind    ir.Kind
	Symbol  *Symbol // nil if unnamed
	Generic bool
	Elem    *Type
	Key     *Type
	Fields  []*Symbol // of a first-party struct
	Parts   []*Type   // a tuple's elements, or a signature's results
	Methods []Method

	isConverted bool // the program converts it to or from another type
}

// A Method belongs to a first-party type or to any interface.
type Method struct {
	Name   string
	Symbol *Symbol // nil in an interface
}

// Deref returns the type behind any pointers.
func (t *Type) Deref() *Type {
	for t.Kind == ir.Pointer && t.Symbol == nil {
		t = t.Elem
	}
	return t
}

// Innermost returns the type behind any pointers and collections. A type such as "type Tree map[string]Tree" is its own.
func (t *Type) Innermost() *Type {
	var passed []*Type
	for (t.Kind == ir.Pointer || t.IsCollection()) && !slices.Contains(passed, t) {
		passed, t = append(passed, t), t.Elem
	}
	return t
}

// Name returns the name of the type behind any pointers, or "".
func (t *Type) Name() string {
	if s := t.Deref().Symbol; s != nil && s.Path != "" {
		name, _, _ := strings.Cut(s.Name, "·")
		return name
	}
	return ""
}

// Is reports whether t is, or points to, the named type.
func (t *Type) Is(path, name string) bool { return t.Deref().Symbol.Is(path, name) }

// IsError reports whether t is the type error.
func (t *Type) IsError() bool { return t.Symbol.Is("", "error") }

// IsAny reports whether t is an interface with no methods.
func (t *Type) IsAny() bool { return t.Kind == ir.Interface && len(t.Methods) == 0 }

// IsLibrary reports whether t is, or points to, a type that a library declares.
func (t *Type) IsLibrary() bool {
	s := t.Deref().Symbol
	return s != nil && s.Path != "" && s.Pkg == nil
}

// In reports whether the models put the type behind any pointers in one of the classes.
func (t *Type) In(classes ...model.Class) bool {
	s := t.Deref().Symbol
	return s != nil && slices.ContainsFunc(s.Rows, func(row *model.Row) bool { return slices.Contains(classes, row.Class) })
}

// Source returns what the models say that the type behind any pointers stands for.
func (t *Type) Source() model.Source {
	if s := t.Deref().Symbol; s != nil {
		return s.Source()
	}
	return ""
}

// IsStatus reports whether t is an error or an errno.
func (t *Type) IsStatus() bool { return t.IsError() || t.Is("syscall", "Errno") }

// IsContext reports whether t is context.Context.
func (t *Type) IsContext() bool { return t.Is("context", "Context") }

// IsReference reports whether copies of a value of type t share memory that can be written.
func (t *Type) IsReference() bool {
	return t.Kind == ir.Pointer || t.Kind == ir.Slice || t.Kind == ir.Map || t.Kind == ir.UnsafePointer
}

// IsBasic reports whether t is a boolean, a number or a string, or no type at all.
func (t *Type) IsBasic() bool { return t.Kind <= ir.String }

// IsCollection reports whether t is a map, slice or array.
func (t *Type) IsCollection() bool {
	return t.Kind == ir.Map || t.Kind == ir.Slice || t.Kind == ir.Array
}

// Method returns the body of the named method, or nil.
func (t *Type) Method(name string) *Func {
	for _, m := range t.Deref().Methods {
		if m.Name == name && m.Symbol != nil {
			return m.Symbol.Func
		}
	}
	return nil
}

// HasMethod reports whether t, which may be an interface, has the named method.
func (t *Type) HasMethod(name string) bool {
	return slices.ContainsFunc(t.Deref().Methods, func(m Method) bool { return m.Name == name })
}

// Implements reports whether t has a method of each name in iface.
func (t *Type) Implements(iface *Type) bool {
	for _, m := range iface.Methods {
		if t.Method(m.Name) == nil {
			return false
		}
	}
	return true
}

// Lacks reports whether a value of type t, which may be nil, cannot have a part.
// A struct may be converted to another with the same fields, and unsafe code may lay one over numbers.
func (t *Type) Lacks(step *Symbol) bool {
	switch {
	case t == nil, step.Owner == t:
		return false
	case t.IsCollection():
		return IsField(step) && step.Owner != nil && t.Elem.Kind != ir.Int
	case len(t.Fields) == 0:
		return false
	case step.Owner != nil && !t.mayBecome(step.Owner):
		return true
	}
	return !slices.ContainsFunc(t.Fields, func(f *Symbol) bool { return f.Base() == step.Base() })
}

// MayBe reports whether memory of type t may be used as a u. Either may be nil, for an unknown type.
// A library's type may stand for the bytes or the list that it wraps.
func (t *Type) MayBe(u *Type) bool {
	switch {
	case t == u, t.isOpen(), u.isOpen(), t.Kind == ir.Interface, t.IsBasic():
		return true
	case t.IsCollection() && u.IsCollection():
		return (t.Kind == ir.Map) == (u.Kind == ir.Map) && t.Elem.mayEqual(u.Elem)
	case t.IsLibrary() && u.IsCollection():
		return true
	case t.Kind == ir.Struct && u.Kind == ir.Struct && t.mayBecome(u):
		return true
	}
	return t.isConverted && u.isConverted && isPlainData(t) && isPlainData(u)
}

func isPlainData(t *Type) bool { return t.Kind == ir.Struct || t.Kind == ir.Array }

func (t *Type) isOpen() bool { return t == nil || t.Kind == ir.TypeParam || t.Kind == ir.Invalid }

// mayEqual reports whether two types may be identical, once type arguments are known. It compares unnamed ones by their kinds.
func (t *Type) mayEqual(u *Type) bool {
	for t.Kind == ir.Pointer && u.Kind == ir.Pointer && t.Symbol == nil {
		t, u = t.Elem, u.Elem
	}
	return t.isOpen() || u.isOpen() || t.Kind == u.Kind && t.Symbol == u.Symbol
}

// IsDocument reports whether t is a map of untyped values, such as decoded JSON, in which anything may lie anywhere.
func (t *Type) IsDocument() bool {
	return t.Kind == ir.Map && t.Elem.IsAny()
}

// mayBecome reports whether a struct may be taken for another. One without a name needs no conversion.
func (t *Type) mayBecome(u *Type) bool {
	return len(t.Fields) == len(u.Fields) && (t.isLoose() || u.isLoose())
}

func (t *Type) isLoose() bool { return t.isConverted || strings.Contains(t.Symbol.Name, "·") }
