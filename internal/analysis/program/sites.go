package program

import "slices"

// Sites are some instructions, together with the functions that may run one.
type Sites struct {
	All []*Value

	has      map[*Value]bool
	reaching map[*Func]bool
}

// NewSites indexes instructions.
func NewSites(values ...*Value) *Sites {
	s := &Sites{All: values, has: make(map[*Value]bool, len(values))}
	funcs := make([]*Func, len(values))
	for i, v := range values {
		s.has[v], funcs[i] = true, v.Func()
	}
	s.reaching = Reaching(funcs)
	return s
}

// Has reports whether v is one of the sites.
func (s *Sites) Has(v *Value) bool { return s.has[v] }

// ReachedBy reports whether fn may run one of the sites before it returns.
func (s *Sites) ReachedBy(fn *Func) bool { return s.reaching[fn] }

// RunBy reports whether v is one of the sites, or a call that may run one before it returns.
func (s *Sites) RunBy(v *Value) bool {
	return s.Has(v) || v.IsCall() && slices.ContainsFunc(v.Targets(), s.ReachedBy)
}

// Reaching returns the functions that may run one of fns before they return, fns among them.
func Reaching(fns []*Func) map[*Func]bool {
	found := map[*Func]bool{}
	for queue := fns[:len(fns):len(fns)]; len(queue) > 0; queue = queue[1:] {
		if fn := queue[0]; !found[fn] {
			found[fn] = true
			for _, call := range fn.Callers {
				if len(call.Targets()) > 0 {
					queue = append(queue, call.Func())
				}
			}
		}
	}
	return found
}
