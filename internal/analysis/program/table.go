package program

// A Table maps some of a program's values to a T, by their IDs. It suits a large part of them, and lookups in an inner loop.
type Table[T any] struct {
	places  []int32 // in entries, by ID
	entries []T     // the first is the zero value, which stands for all that are absent
}

// NewTable returns an empty table for the values of p.
func NewTable[T any](p *Program) Table[T] {
	return Table[T]{make([]int32, p.NumValues+1), make([]T, 1)}
}

// Get returns the entry of v, or the zero value.
func (t *Table[T]) Get(v *Value) T { return t.entries[t.places[v.ID()]] }

// Has reports whether v has an entry.
func (t *Table[T]) Has(v *Value) bool { return t.places[v.ID()] != 0 }

// Set gives v an entry.
func (t *Table[T]) Set(v *Value, entry T) {
	if t.Has(v) {
		t.entries[t.places[v.id]] = entry
		return
	}
	t.places[v.id], t.entries = int32(len(t.entries)), append(t.entries, entry)
}
