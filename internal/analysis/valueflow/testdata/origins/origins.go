// Package origins names each line that makes memory, and cites those names at the calls of from.
package origins

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
)

func from[T any](x T) {}

type Rules struct {
	Hosts []string
	Ports []string
}

func slicesAndCopies(first bool) {
	a := make([]string, 1)  // want origin a
	b := make([]string, 1)  // want origin b
	from(a)                 // want a
	from(a[1:])             // want a
	from(slices.Clip(a))    // want a
	from(any(a).([]string)) // want a

	clone := slices.Clone(a)         // want origin clone
	from(clone)                      // want clone
	copied := make([]string, len(a)) // want origin copied
	copy(copied, a)
	from(copied) // want copied

	if first {
		b = a
	}
	from(b) // want a, b
}

func structs() {
	hosts := make([]string, 1) // want origin hosts
	ports := make([]string, 1) // want origin ports
	r := Rules{Hosts: hosts, Ports: ports}
	shallow := r
	from(shallow.Hosts) // want hosts
	from(shallow.Ports) // want ports

	deep := r
	deep.Hosts = slices.Clone(r.Hosts) // want origin clone
	from(deep.Hosts)                   // want clone
	from(deep.Ports)                   // want ports
	from(r.Hosts)                      // want hosts
}

// The map itself is the origin of the zero value that a missing key gives.
func shallowClone() {
	inner := make([]string, 1)               // want origin inner
	outer := map[string][]string{"a": inner} // want origin outer
	clone := maps.Clone(outer)               // want origin clone
	from(clone)                              // want clone
	from(clone["a"])                         // want inner, outer
}

func identity(s []string) []string { return s }

func calls() {
	a := make([]string, 1) // want origin a
	b := make([]string, 1) // want origin b
	from(identity(a))      // want a
	from(identity(b))      // want b
	callee(a)
	callee(b)
	func() {
		from(a) // want a
	}()
}

func callee(s []string) {
	from(s) // want a, b
}

type Store struct {
	hosts   []string
	current atomic.Pointer[Rules]
}

func fill(s *Store) {
	s.hosts = make([]string, 1) // want origin stored
	s.current.Store(new(Rules)) // want origin swapped
}

func elsewhere(s *Store) {
	from(s.hosts)          // want stored
	from(s.current.Load()) // want swapped
}

type key struct{}

func carriers(ctx context.Context, c chan []string) {
	c <- make([]string, 1)                                 // want origin sent
	from(<-c)                                              // want sent
	ctx = context.WithValue(ctx, key{}, make([]string, 1)) // want origin put
	from(ctx.Value(key{}))                                 // want put
}
