package program

// Sites are some instructions, together with the functions that may run one.
type Sites struct {
	All []*Value

	has      map[*Value]bool
	leading  map[*Value]bool
	reaching map[*Func]bool
}

// NewSites indexes instructions.
func NewSites(values ...*Value) *Sites {
	s := &Sites{All: values, has: make(map[*Value]bool, len(values)), leading: map[*Value]bool{}}
	funcs := make([]*Func, len(values))
	for i, v := range values {
		s.has[v], funcs[i] = true, v.Func()
	}
	s.reaching = reaching(funcs, s.leading)
	return s
}

// Has reports whether v is one of the sites.
func (s *Sites) Has(v *Value) bool { return s.has[v] }

// ReachedBy reports whether fn may run one of the sites before it returns.
func (s *Sites) ReachedBy(fn *Func) bool { return s.reaching[fn] }

// RunBy reports whether v is one of the sites, or a call that may run one before it returns.
func (s *Sites) RunBy(v *Value) bool { return s.has[v] || s.leading[v] }

// Reaching returns the functions that may run one of fns before they return, fns among them.
func Reaching(fns []*Func) map[*Func]bool { return reaching(fns, map[*Value]bool{}) }

func reaching(fns []*Func, leading map[*Value]bool) map[*Func]bool {
	found, ascended := map[*Func]bool{}, map[*Func]bool{}
	for queue := fns[:len(fns):len(fns)]; len(queue) > 0; queue = queue[1:] {
		fn := queue[0]
		if ascended[fn] {
			continue
		}
		found[fn], ascended[fn] = true, true
		for chain := range fn.Chains() {
			for _, call := range chain {
				found[call.Func()], leading[call] = true, true
			}
			queue = append(queue, chain[0].Func())
		}
	}
	return found
}
