package valueflow

import (
	"iter"
	"slices"

	"github.com/policylint/policylint/internal/analysis/program"
	"github.com/policylint/policylint/internal/ir"
)

// An Index finds, among many origins, those that may be the same memory as another.
// Each origin carries an item. Comparing them in pairs would be quadratic in the size of the program.
type Index[T any] struct {
	graph   *Graph
	origins []*Step
	items   []T
	buckets map[bucket][]int // places in origins
}

// A bucket holds the origins that have in common one of the things that MayBeSame goes by.
type bucket struct {
	value *program.Value
	whole *program.Type   // a parameter of this type
	held  *program.Type   // a field of this type, below a parameter
	field *program.Symbol // this field, below a parameter
}

// NewIndex returns an empty index.
func NewIndex[T any](g *Graph) *Index[T] { return &Index[T]{graph: g, buckets: map[bucket][]int{}} }

// Add adds some origins, all with the same item.
func (x *Index[T]) Add(origins []*Step, item T) {
	for _, origin := range origins {
		own, _ := x.bucketsOf(origin)
		for _, b := range own {
			x.buckets[b] = append(x.buckets[b], len(x.origins))
		}
		x.origins, x.items = append(x.origins, origin), append(x.items, item)
	}
}

// Like yields the origins that may be the same as one of the given ones, each once, in the order of adding.
func (x *Index[T]) Like(origins ...*Step) iter.Seq2[*Step, T] {
	return func(yield func(*Step, T) bool) {
		var places []int
		for _, origin := range origins {
			_, alike := x.bucketsOf(origin)
			for _, b := range alike {
				for _, i := range x.buckets[b] {
					if x.graph.MayBeSame(origin, x.origins[i]) {
						places = append(places, i)
					}
				}
			}
		}
		slices.Sort(places)
		for _, i := range slices.Compact(places) {
			if !yield(x.origins[i], x.items[i]) {
				return
			}
		}
	}
}

// bucketsOf returns where an origin belongs, and where those lie that may be the same.
func (x *Index[T]) bucketsOf(origin *Step) (own, alike []bucket) {
	v := x.graph.canonical(origin.Value)
	own, alike = []bucket{{value: v}}, []bucket{{value: v}}
	switch last := origin.Path.LastField(); {
	case v.Op != ir.Param:
	case origin.Path == nil && v.Type.Name() != "":
		t := v.Type.Deref()
		if alike = append(alike, bucket{held: t}); !t.IsLibrary() {
			alike = append(alike, bucket{whole: t})
		}
		own = append(own, bucket{whole: t})
	case last != nil:
		own, alike = append(own, bucket{field: last.Head}), append(alike, bucket{field: last.Head})
		if t := last.Head.Type; t != nil && last.Rest == nil && x.graph.isUnset(origin.Path) {
			own, alike = append(own, bucket{held: t.Deref()}), append(alike, bucket{whole: t.Deref()})
		}
	}
	return own, alike
}
