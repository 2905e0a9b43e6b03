package program

import "cmp"

// Sites are some instructions, together with the functions that may run one.
type Sites struct {
	All []*Value

	has      map[*Value]bool
	leading  map[*Value]bool
	distance map[*Func]int // one more than the fewest calls that lead from there to a site
}

// NewSites indexes instructions.
func NewSites(values ...*Value) *Sites {
	s := &Sites{All: values, has: make(map[*Value]bool, len(values)), leading: map[*Value]bool{}}
	funcs := make([]*Func, len(values))
	for i, v := range values {
		s.has[v], funcs[i] = true, v.Func()
	}
	s.distance = distances(funcs, s.leading)
	return s
}

// Has reports whether v is one of the sites.
func (s *Sites) Has(v *Value) bool { return s.has[v] }

// ReachedBy reports whether fn may run one of the sites before it returns.
func (s *Sites) ReachedBy(fn *Func) bool { return s.distance[fn] > 0 }

// Distance returns the fewest calls by which fn may run one of the sites, or -1 if it runs none.
func (s *Sites) Distance(fn *Func) int { return s.distance[fn] - 1 }

// Within reports whether fn may run one of the sites by way of at most so many calls.
func (s *Sites) Within(fn *Func, calls int) bool { return s.ReachedBy(fn) && s.Distance(fn) <= calls }

// RunBy reports whether v is one of the sites, or a call that may run one before it returns.
func (s *Sites) RunBy(v *Value) bool { return s.has[v] || s.leading[v] }

// Reaching returns the functions that may run one of fns before they return, fns among them.
func Reaching(fns []*Func) map[*Func]bool {
	found := map[*Func]bool{}
	for fn := range distances(fns, map[*Value]bool{}) {
		found[fn] = true
	}
	return found
}

// distances counts a chain of calls as one, and adds the calls that it meets to leading.
func distances(fns []*Func, leading map[*Value]bool) map[*Func]int {
	distance, ascended := map[*Func]int{}, map[*Func]bool{}
	for _, fn := range fns {
		distance[fn] = 1
	}
	for queue := fns[:len(fns):len(fns)]; len(queue) > 0; queue = queue[1:] {
		fn := queue[0]
		if ascended[fn] {
			continue
		}
		ascended[fn] = true
		for chain := range fn.Chains() {
			for _, call := range chain {
				distance[call.Func()], leading[call] = cmp.Or(distance[call.Func()], distance[fn]+1), true
			}
			queue = append(queue, chain[0].Func())
		}
	}
	return distance
}
