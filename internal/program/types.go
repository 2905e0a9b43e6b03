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
}

// A Method belongs to a first-party type or to any interface.
type Method struct {
	Name   string
	Symbol *Symbol // nil in an interface
}

type shape struct {
	kind      ir.Kind
	elem, key *Type
}

// Deref returns the type behind any pointers.
func (t *Type) Deref() *Type {
	for t.Kind == ir.Pointer && t.Symbol == nil {
		t = t.Elem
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

// Implements reports whether t has a method of each name in iface.
func (t *Type) Implements(iface *Type) bool {
	for _, m := range iface.Methods {
		if t.Method(m.Name) == nil {
			return false
		}
	}
	return true
}

func (p *Program) linkType(pkg *Package, id ir.TypeID) *Type {
	if t := pkg.types[id]; t != nil {
		return t
	}
	in := &pkg.Types[id]
	if in.Symbol == 0 && in.Kind != ir.Tuple && in.Kind != ir.Signature && len(in.Methods) == 0 {
		s := shape{kind: in.Kind}
		if id != 0 {
			s.elem, s.key = p.linkType(pkg, in.Elem), p.linkType(pkg, in.Key)
		}
		if p.shapes[s] == nil {
			p.shapes[s] = &Type{Kind: s.kind, Elem: s.elem, Key: s.key}
		}
		pkg.types[id] = p.shapes[s]
		return p.shapes[s]
	}

	t := &Type{Kind: in.Kind, Generic: in.Generic}
	if in.Symbol != 0 {
		t.Symbol = p.symbolAt(pkg, in.Symbol)
		if known := t.Symbol.Type; known != nil {
			pkg.types[id] = known
			return known
		}
		t.Symbol.Type = t
	}
	pkg.types[id] = t
	t.Elem, t.Key = p.linkType(pkg, in.Elem), p.linkType(pkg, in.Key)
	if in.Pos.Line != 0 {
		t.Symbol.Pos = pkg.Position(in.Pos)
		p.Types = append(p.Types, t)
	}
	for _, member := range in.Members {
		if in.Kind != ir.Struct {
			t.Parts = append(t.Parts, p.linkType(pkg, member.Type))
			continue
		}
		field := p.Symbol(pkg.Strings[in.Symbol] + "." + pkg.Strings[member.Name])
		field.Owner, field.Type = t, p.linkType(pkg, member.Type)
		field.Tag, field.Pos = pkg.Strings[member.Detail], pkg.Position(member.Pos)
		t.Fields = append(t.Fields, field)
	}
	for _, member := range in.Methods {
		m := Method{Name: pkg.Strings[member.Name]}
		if member.Detail != 0 {
			m.Symbol = p.symbolAt(pkg, member.Detail)
		}
		t.Methods = append(t.Methods, m)
	}
	return t
}
