package pointsto

import (
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// A Set is some locations, in a fixed order and without repeats.
type Set []*Location

func compareIDs(x, y *Location) int { return cmp.Compare(x.id, y.id) }

func newSet(locations []*Location) Set {
	slices.SortFunc(locations, compareIDs)
	return slices.Compact(locations)
}

// Union returns the locations that are in any of the sets.
func Union(sets ...Set) Set { return newSet(slices.Concat(sets...)) }

// Has reports whether l is in the set.
func (s Set) Has(l *Location) bool {
	_, found := slices.BinarySearchFunc(s, l, compareIDs)
	return found
}

// Overlaps reports whether the sets have a location in common.
func (s Set) Overlaps(t Set) bool { return slices.ContainsFunc(s, t.Has) }

// An Interned is the one copy of a set.
type Interned struct {
	Set
	ID int32 // positive
}

// Intern returns the same pointer for all sets that are equal.
func (a *Analysis) Intern(s Set) *Interned {
	key := make([]byte, 0, 4*len(s))
	for _, l := range s {
		key = binary.LittleEndian.AppendUint32(key, uint32(l.id))
	}
	return a.interned.Get(string(key), func() *Interned { return &Interned{s, int32(len(a.interned)) + 1} })
}

// PointsTo returns the locations that v may refer to when its function runs in
// frame f; the nil frame stands for any caller. For an interface they are
// those of the value in it, and for a struct those that it was loaded from.
func (a *Analysis) PointsTo(v *program.Value, f *program.Frame) Set {
	if !isTracked(v.Type) {
		return nil
	}
	all := a.inInstances(v, f)
	if f == nil || len(all) < 2 || len(all) > maxNarrowed {
		return all
	}
	// What is merely selected from a parameter is selected from this caller's argument.
	var narrowed Set
	switch v.Op {
	case ir.Param:
		arg := f.Call.ArgumentFor(v)
		if arg == nil || f.Call.IsOpaque() || f.Callee != v.Func() {
			return all
		}
		narrowed = a.PointsTo(arg, f.Caller)
	case ir.Copy, ir.Box:
		narrowed = a.PointsTo(v.Args[0], f)
	case ir.Load:
		if plain := v.Plain(); plain != v && plain.Func() == v.Func() {
			narrowed = a.PointsTo(plain, f)
		} else {
			narrowed = a.valuesAt(a.PointsTo(v.Args[0], f), v.Type)
		}
	case ir.Field, ir.Index, ir.Element:
		if narrowed = a.existingParts(a.PointsTo(v.Args[0], f), stepOf(v)); v.Mode&ir.Address == 0 {
			narrowed = a.valuesAt(narrowed, v.Type)
		}
	}
	if narrowed = slices.DeleteFunc(narrowed, func(l *Location) bool { return !all.Has(l) }); len(narrowed) == 0 {
		return all
	}
	return narrowed
}

// VariesByCaller reports whether PointsTo may give other locations for v in one call stack than in another.
func (a *Analysis) VariesByCaller(v *program.Value) bool {
	instances := a.instances[v.Func()]
	if len(instances) != 1 || instances[0].call != nil {
		return true
	}
	n := instances[0].node(v)
	return n != nil && len(n.set) > 0 && len(n.set) <= maxNarrowed
}

// maxNarrowed is the size of the largest set that a call stack narrows. Larger ones, such as the values of an interpreter, are the same for all callers.
const maxNarrowed = 256

func (a *Analysis) inInstances(v *program.Value, f *program.Frame) Set {
	var found []*Location
	for _, in := range a.instances[v.Func()] {
		if in.agrees(f) {
			found = a.appendUnboxed(found, in.node(v))
		}
	}
	return newSet(found)
}

func (a *Analysis) appendUnboxed(found []*Location, n *node) []*Location {
	if n == nil {
		return found
	}
	for _, id := range n.set {
		l := a.locations[id]
		if l.Object.Kind != box {
			found = append(append(found, l), l.views...)
		} else if l.content != nil {
			for _, id := range l.content.set {
				if held := a.locations[id]; held.Object.Kind != box {
					found = append(found, held)
				}
			}
		}
	}
	return found
}

func (a *Analysis) valuesAt(places Set, t *program.Type) Set {
	if isAggregate(t) {
		return places
	}
	var found []*Location
	for _, l := range places {
		found = a.appendUnboxed(found, l.content)
	}
	return newSet(found)
}

func (a *Analysis) existingParts(wholes Set, step *program.Symbol) Set {
	var found []*Location
	for _, l := range wholes {
		if c := l.Part(step); c != nil {
			found = append(found, c)
		}
	}
	return newSet(found)
}

// Select returns the field, elements or keys of l, or nil if it can have none. The part need not be one that the program mentions.
func (a *Analysis) Select(l *Location, step *program.Symbol) *Location {
	c := a.child(l, step, nil)
	a.solve()
	return c
}

// Parts returns those parts of l that have been mentioned so far.
func (l *Location) Parts() []*Location { return l.children }

// Content returns the locations that the reference stored in l may refer to.
func (a *Analysis) Content(l *Location) Set {
	n := a.read(l, l.Type)
	a.solve()
	return newSet(a.appendUnboxed(nil, n))
}

// Pointees is Content for only those references that the program itself reads or writes.
func (a *Analysis) Pointees(l *Location) Set { return newSet(a.appendUnboxed(nil, l.content)) }

// FrameOf returns as much as is known of the call stack in which the object is made.
func (a *Analysis) FrameOf(o *Object) *program.Frame { return a.frameOf(o.instance) }

func (a *Analysis) frameOf(in *instance) *program.Frame {
	if in == nil || in.call == nil {
		return nil
	}
	return a.prog.Enter(a.frameOf(in.caller), in.call, in.fn)
}

// Receiver returns what the method value o is bound to.
func (a *Analysis) Receiver(o *Object) Set { return newSet(a.appendUnboxed(nil, o.receiver)) }
