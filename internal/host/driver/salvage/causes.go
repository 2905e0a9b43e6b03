package salvage

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"
)

// A Cause is an error that no other explains.
type Cause struct {
	Pos     token.Pos
	Message string
	Lacking *types.Package // the import that lacks the name, if that is the error
}

// Causes returns the errors that are not the mere consequence of a failed import
// or of an invalid type, and the places of those that no opaque call can stand in for.
func (p *Package) Causes(errs []types.Error) (causes []Cause, fatal []token.Pos) {
	for _, err := range errs {
		path := p.enclosing(err.Pos)
		if p.isConsequence(err, path) {
			continue
		}
		cause := Cause{Pos: err.Pos, Message: err.Msg}
		switch {
		case p.isUndefined(path):
			cause.Lacking = p.qualifier(path[1])
		case !err.Soft:
			fatal = append(fatal, err.Pos)
		}
		causes = append(causes, cause)
	}
	return causes, fatal
}

// enclosing returns the nodes around pos, from the innermost to the file.
func (p *Package) enclosing(pos token.Pos) []ast.Node {
	for _, file := range p.Files {
		if file.FileStart <= pos && pos <= file.FileEnd {
			path, _ := astutil.PathEnclosingInterval(file, pos, pos+1)
			return path
		}
	}
	return nil
}

func (p *Package) isConsequence(err types.Error, path []ast.Node) bool {
	switch {
	case strings.HasPrefix(err.Msg, "\t"): // it continues the error before
		return true
	case strings.Contains(err.Msg, "invalid type"), strings.Contains(err.Msg, "invalid operand"):
		return true // the test by which the checker drops all such errors but the first
	case strings.HasPrefix(err.Msg, "could not import "):
		return true // the import has an error of its own
	case len(path) == 0:
		return false
	case err.Soft && len(p.Gaps) > 0:
		return true // it may be used by code that did not parse
	case strings.Contains(err.Msg, " and not used"):
		return p.mayBeUsed(path)
	case err.Msg == "missing return":
		return p.hasUnknownCall(path[0]) // it may be of panic
	case strings.HasPrefix(err.Msg, "undefined: "):
		return p.mayBeImported(path)
	case strings.Contains(err.Msg, "has no field or method"), strings.Contains(err.Msg, "missing method"):
		return p.mayLackMethods(path)
	}
	return p.inUnknownLiteral(path)
}

func (p *Package) isUndefined(path []ast.Node) bool {
	if len(path) < 2 {
		return false
	}
	id, ok := path[0].(*ast.Ident)
	if !ok || p.Info.ObjectOf(id) != nil {
		return false
	}
	if pair, ok := path[1].(*ast.KeyValueExpr); ok && pair.Key == id {
		return false // it may be a field
	}
	_, declares := path[1].(*ast.Field)
	return !declares || path[1].(*ast.Field).Type == id
}

// qualifier returns the package that a selector selects from, or nil.
func (p *Package) qualifier(node ast.Node) *types.Package {
	sel, ok := node.(*ast.SelectorExpr)
	if !ok {
		return nil
	}
	return importedBy(p.Info, sel.X)
}

func importedBy(info *types.Info, e ast.Expr) *types.Package {
	id, _ := e.(*ast.Ident)
	if name, ok := info.Uses[id].(*types.PkgName); ok {
		return name.Imported()
	}
	return nil
}

// mayBeImported reports whether a failed import could have declared the name:
// as a member, under a dot, or as its own name, if that was guessed wrongly.
func (p *Package) mayBeImported(path []ast.Node) bool {
	file := path[len(path)-1].(*ast.File)
	sel, ok := path[min(1, len(path)-1)].(*ast.SelectorExpr)
	qualifies := ok && sel.X == path[0]
	return slices.ContainsFunc(file.Imports, func(spec *ast.ImportSpec) bool {
		name := p.Info.PkgNameOf(spec)
		switch {
		case name == nil || name.Imported().Complete():
			return false
		case spec.Name != nil:
			return spec.Name.Name == "."
		}
		return qualifies && !p.uses(file, name)
	})
}

func (p *Package) uses(file *ast.File, name *types.PkgName) bool {
	for node := range ast.Preorder(file) {
		if sel, ok := node.(*ast.SelectorExpr); ok && importedBy(p.Info, sel.X) == name.Imported() {
			return true
		}
	}
	return false
}

func (p *Package) hasUnknownCall(in ast.Node) bool {
	for node := range ast.Preorder(in) {
		if call, ok := node.(*ast.CallExpr); ok && p.Info.TypeOf(call) == nil {
			return true
		}
	}
	return false
}

// inUnknownLiteral reports whether path starts at a literal that takes its type from an unknown one.
func (p *Package) inUnknownLiteral(path []ast.Node) bool {
	if lit, ok := path[0].(*ast.CompositeLit); !ok || lit.Type != nil {
		return false
	}
	for _, node := range path {
		if lit, ok := node.(*ast.CompositeLit); ok && lit.Type != nil {
			return isUnknown(p.Info.TypeOf(lit))
		}
	}
	return false
}

// mayBeUsed reports whether the name of a variable or an import occurs in code that the checker passed over.
func (p *Package) mayBeUsed(path []ast.Node) bool {
	var name string
	for _, node := range slices.Backward(path) {
		switch node := node.(type) {
		case *ast.ImportSpec:
			if imported := p.Info.PkgNameOf(node); imported != nil {
				name = imported.Name()
			}
		case *ast.Ident:
			name = node.Name
		}
	}
	for node := range ast.Preorder(path[len(path)-1]) {
		id, ok := node.(*ast.Ident)
		if !ok || id.Name != name {
			continue
		}
		if _, declares := p.Info.Defs[id]; !declares && p.Info.Uses[id] == nil {
			return true
		}
	}
	return false
}

// mayLackMethods reports whether the error is about an operand whose members are not all known.
func (p *Package) mayLackMethods(path []ast.Node) bool {
	for _, node := range path {
		e, ok := node.(ast.Expr)
		if !ok {
			break
		}
		if sel, ok := e.(*ast.SelectorExpr); ok && sel.Sel == path[0] {
			return isOpen(p.Info.TypeOf(sel.X), make(map[types.Type]bool))
		}
		if e.Pos() == path[0].Pos() && isOpen(p.Info.TypeOf(e), make(map[types.Type]bool)) {
			return true
		}
	}
	return false
}

// isOpen reports whether t is unknown, or embeds a type that is.
func isOpen(t types.Type, seen map[types.Type]bool) bool {
	if t == nil || seen[t] {
		return false
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Pointer:
		return isOpen(u.Elem(), seen)
	case *types.Struct:
		return slices.ContainsFunc(slices.Collect(u.Fields()), func(f *types.Var) bool { return f.Embedded() && isOpen(f.Type(), seen) })
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(u.EmbeddedTypes()), func(e types.Type) bool { return isOpen(e, seen) })
	}
	return isUnknown(t)
}
