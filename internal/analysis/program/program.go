// Package program links the IR of a package and its imports into one program,
// and answers structural questions about it: who calls whom, what dominates what.
package program

import (
	"slices"
	"strings"

	"github.com/policylint/policylint/internal/ir"
	"github.com/policylint/policylint/internal/model"
)

// A Program is one or more root packages together with their first-party imports.
type Program struct {
	Packages  []*Package // dependencies first
	Funcs     []*Func
	Types     []*Type // the first-party named types
	NumValues int

	models   *model.Set
	members  []map[string]bool // see Extent.Programs
	symbols  map[string]*Symbol
	shapes   map[shape]*Type
	frames   map[frameKey]*Frame
	contexts map[contextKey]Context
}

// IsCommand reports whether the roots are main packages, which nothing out of sight can import.
func (p *Program) IsCommand() bool { return p.Packages[len(p.Packages)-1].Name == "main" }

// AreTogether reports whether one root imports all the packages with these paths. If not, they never run in one process.
func (p *Program) AreTogether(paths ...string) bool {
	return len(p.members) == 0 || slices.ContainsFunc(p.members, func(has map[string]bool) bool {
		return !slices.ContainsFunc(paths, func(path string) bool { return !has[path] })
	})
}

// A Package is one first-party package.
type Package struct {
	*ir.Package
	IsRoot bool // nothing in the program imports it

	symbols []*Symbol
	types   []*Type
}

// IsInternal reports whether only its own module may import the package.
func (p *Package) IsInternal() bool { return strings.Contains("/"+p.Path+"/", "/internal/") }

// Position turns a place in one of the package's files into one that stands alone.
func (p *Package) Position(pos ir.Pos) ir.Position {
	if pos.Line == 0 {
		return ir.Position{}
	}
	return ir.Position{Package: p.Path, File: p.Files[pos.File], Line: int(pos.Line), Column: int(pos.Column)}
}

// A Symbol is a function, method, field, variable or type, first-party or not.
type Symbol struct {
	Path string // the import path; empty for what is predeclared or unnamed
	Name string // "Func", "Type" or "Type.Member"
	Rows []*model.Row

	Pkg   *Package // nil for a library's symbol
	Func  *Func    // the body, if it is a function that has one
	Owner *Type    // the struct, if it is a first-party field
	Type  *Type    // the type that it names, or the type of the field
	Tag   string
	Pos   ir.Position

	base   int      // where Base starts in Name
	stores []*Value // for a variable: the stores to it
}

// The steps into a container, which stand beside fields on the way from a value to a part of it.
var (
	Elem = &Symbol{Name: "[i]"}
	Key  = &Symbol{Name: "[key]"}
)

// IsField reports whether a step is a field.
func IsField(step *Symbol) bool { return step != nil && step != Elem && step != Key }

// Base returns the last part of the name: the method or field, without its type.
func (s *Symbol) Base() string { return s.Name[s.base:] }

// Qualifier returns the type of a method or field, or "".
func (s *Symbol) Qualifier() string {
	return s.Name[:max(s.base-1, 0)]
}

// Is reports whether s is the named symbol.
func (s *Symbol) Is(path, name string) bool { return s != nil && s.Name == name && s.Path == path }

// ID returns a name that no other symbol has.
func (s *Symbol) ID() string { return s.Path + "." + s.Name }

// String returns the name as a maintainer would say it.
func (s *Symbol) String() string {
	name := s.Name
	if owner, rest, local := strings.Cut(name, "·"); local {
		_, member, _ := strings.Cut(rest, ".")
		name = strings.Trim(strings.TrimPrefix(owner, "struct")+"."+member, ".")
	}
	if s.Pkg == nil && s.Path != "" && s.Path != "builtin" && s.Qualifier() == "" {
		return s.Path[strings.LastIndexByte(s.Path, '/')+1:] + "." + name
	}
	return name
}

// Row returns the symbol's row that has the effect, or nil.
func (s *Symbol) Row(effect model.Effect) *model.Row {
	for _, row := range s.Rows {
		if row.Effect == effect {
			return row
		}
	}
	return nil
}

// Source returns what a library's field, variable or type stands for.
func (s *Symbol) Source() model.Source {
	for _, row := range s.Rows {
		if row.Source != "" {
			return row.Source
		}
	}
	return ""
}

// Symbol returns the symbol that the IR spells as text.
func (p *Program) Symbol(text string) *Symbol {
	s := p.symbols[text]
	if s == nil {
		s = &Symbol{Name: text}
		if path, name, ok := strings.Cut(text, " "); ok {
			s.Path, s.Name, s.Rows = path, name, p.models.Lookup(path, name)
		}
		s.base = strings.LastIndexByte(s.Name, '.') + 1
		p.symbols[text] = s
	}
	return s
}

// Member returns the symbol of a field or method of a type.
func (p *Program) Member(owner *Symbol, name string) *Symbol {
	return p.Symbol(owner.Path + " " + owner.Name + "." + name)
}

// NamedConstant returns the constant that v is, among those that are declared beside its type, or nil.
func (p *Program) NamedConstant(v *Value) *Symbol {
	if v.Op != ir.Const || v.Type.Symbol == nil || v.Name() == "" {
		return nil
	}
	return p.Symbol(v.Type.Symbol.Path + " " + v.Name())
}

// Holder returns the symbol of the type that a field or method belongs to.
func (p *Program) Holder(member *Symbol) *Symbol {
	return p.Symbol(member.Path + " " + member.Qualifier())
}
