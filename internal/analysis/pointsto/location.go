package pointsto

import (
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// An Object stands for all the memory that one instruction makes in one calling context.
type Object struct {
	Kind Kind
	// Site makes the object. For an External one, it is the call or parameter by which the object comes into sight.
	Site *program.Value
	// Holder is where an External object was found, if that was within another.
	Holder *Location

	instance *instance
	receiver *node // of a method value
}

// A Kind says where an object comes from.
type Kind uint8

const (
	Allocated Kind = iota // a variable, map, slice or channel that the program makes
	Global                // a package-level variable
	Function              // a function, closure or method value
	External              // memory that a library, or a caller out of sight, has made
	box                   // an interface value; its location has the dynamic type, and holds the value
)

// A Location is an object, or a field, the elements or the keys within one.
type Location struct {
	Object *Object
	Parent *Location       // nil for the whole object
	Step   *program.Symbol // from Parent: a field, program.Elem or program.Key
	Type   *program.Type   // of what lies here; nil if unknown

	id       int32
	depth    uint8
	seeded   bool           // its content includes an External object
	filledBy *program.Value // code out of sight writes here, starting from this call or parameter
	readAs   *program.Type  // the type of the first reference that was read from it
	content  *node
	children []*Location
	views    []*Location // of an External object of unknown type: the same object, as each type that it is asserted to have
	sources  []source
}

// ID returns a number for l, counting from 0.
func (l *Location) ID() int32 { return l.id }

// NumLocations returns how many locations there are so far. A query may add some.
func (a *Analysis) NumLocations() int { return len(a.locations) }

// A source is a location whose parts are copied to those of another.
type source struct {
	from   *Location
	except []path // the parts that are overwritten straight after the copy
}

// A path leads from a location to one within it.
type path []*program.Symbol

// maxDepth ends the nesting that a cycle of unsafe conversions would make endless.
const maxDepth = 12

func (a *Analysis) newObject(kind Kind, site *program.Value, in *instance, t *program.Type) *Location {
	l := a.newLocation(&Object{Kind: kind, Site: site, instance: in}, t)
	if kind == External {
		l.filledBy = site
	}
	if kind == Allocated && isOwn(t) {
		a.made[t] = append(a.made[t], l)
	}
	return l
}

func (a *Analysis) newLocation(o *Object, t *program.Type) *Location {
	l := &Location{Object: o, Type: t, id: int32(len(a.locations))}
	a.locations = append(a.locations, l)
	return l
}

// pointee returns the type of the location that a value of type t refers to.
func pointee(t *program.Type) *program.Type {
	if t.Kind == ir.Pointer {
		return t.Elem
	}
	return t
}

// sameStep matches fields by name, since a struct may be converted to another type with the same fields.
func sameStep(x, y *program.Symbol) bool { return x == y || x.Base() == y.Base() }

// Part returns the location one step within l, or nil if nothing has mentioned it.
func (l *Location) Part(step *program.Symbol) *Location {
	if i := slices.IndexFunc(l.children, func(c *Location) bool { return c.Step == step }); i >= 0 {
		return l.children[i]
	}
	if i := slices.IndexFunc(l.children, func(c *Location) bool { return sameStep(c.Step, step) }); i >= 0 {
		return l.children[i]
	}
	return nil
}

// child returns the location one step within l, which holds a t, or nil if l can have no such part.
// Parts are made when they are first needed, and only then are the copies into l carried out for them.
func (a *Analysis) child(l *Location, step *program.Symbol, t *program.Type) *Location {
	if c := l.Part(step); c != nil {
		if c.Type == nil || c.Type.Kind == ir.TypeParam && t != nil {
			c.Type = t
		}
		return c
	}
	if !l.canHave(step) {
		return nil
	}
	if t == nil || t.Kind == ir.TypeParam {
		t = l.typeOf(step)
	}
	c := a.newLocation(l.Object, t)
	c.Parent, c.Step, c.depth, c.filledBy = l, step, l.depth+1, l.filledBy
	l.children = append(l.children, c)
	for _, s := range l.sources {
		a.copyPart(s, c)
	}
	return c
}

func (l *Location) canHave(step *program.Symbol) bool {
	if l.depth >= maxDepth || l.Object.Kind == Function || l.Object.Kind == box {
		return false
	}
	return !l.Type.Lacks(step)
}

func (l *Location) typeOf(step *program.Symbol) *program.Type {
	switch {
	case program.IsField(step):
		return step.Type
	case l.Type == nil:
		return nil
	case step == program.Key:
		return l.Type.Key
	}
	return l.Type.Elem
}

// contentOf returns the node for the reference that l holds.
func (a *Analysis) contentOf(l *Location) *node {
	if l.content == nil {
		l.content = new(node)
	}
	return l.content
}

// read is contentOf for a reader that expects a t.
func (a *Analysis) read(l *Location, t *program.Type) *node {
	if l.readAs == nil && isTracked(t) && !isAggregate(t) {
		l.readAs = t
		a.seed(l)
	}
	return a.contentOf(l)
}

// copyLocation makes all that from holds flow to the same places in to.
func (a *Analysis) copyLocation(from, to *Location, except []path) {
	if from == nil || to == nil || from == to || !a.copyParts(from, to, except) {
		return
	}
	t := to.Type
	if t == nil || t.Kind == ir.TypeParam {
		t = from.Type
	}
	if t == nil || isTracked(t) && !isAggregate(t) {
		a.flow(a.read(from, t), a.contentOf(to))
	}
}

// copyParts is copyLocation for the parts alone. It reports whether the copy is new.
func (a *Analysis) copyParts(from, to *Location, except []path) bool {
	// Unsafe code may lay a struct over an array of bytes.
	isOverlay := to.Step == program.Elem && isAggregate(from.Type)
	if to.Type != nil && !isTracked(to.Type) && !isOverlay {
		return false
	}
	if len(except) == 0 {
		if a.copies[[2]*Location{from, to}] {
			return false
		}
		a.copies[[2]*Location{from, to}] = true
	}
	s := source{from, except}
	to.sources = append(to.sources, s)
	for _, c := range to.children {
		a.copyPart(s, c)
	}
	return true
}

func (a *Analysis) copyPart(s source, to *Location) {
	if to.Type != nil && !isTracked(to.Type) {
		return
	}
	if except, copied := below(s.except, to.Step); copied {
		a.copyLocation(a.child(s.from, to.Step, to.Type), to, except)
	}
}

// below returns the rest of the paths that start with step. It reports false if one of them ends there.
func below(paths []path, step *program.Symbol) (rest []path, ok bool) {
	for _, p := range paths {
		if !sameStep(p[0], step) {
			continue
		}
		if len(p) == 1 {
			return nil, false
		}
		rest = append(rest, p[1:])
	}
	return rest, true
}
