package fence

import (
	"net/netip"
	"slices"
	"sync"
)

// Fence lists reachable networks. The first entries are the product's own.
type Fence struct {
	mu      sync.RWMutex
	nets    []netip.Prefix
	builtin int
}

func New(extra []netip.Prefix) *Fence {
	nets := []netip.Prefix{netip.MustParsePrefix("192.0.2.0/28")}
	return &Fence{builtin: len(nets), nets: append(nets, extra...)}
}

func (f *Fence) Permits(a netip.Addr) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	for _, p := range f.nets {
		if p.Contains(a) {
			return true
		}
	}
	return false
}

// Custom returns the networks that the operator configured.
func (f *Fence) Custom() []netip.Prefix {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return slices.Clone(f.nets[f.builtin:])
}
