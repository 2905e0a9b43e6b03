// Package cowrules keeps lock-free network rules for wasm guests.
package cowrules

import (
	"context"
	"maps"
	"net/http"
	"net/netip"
	"sync/atomic"
)

type Guest interface {
	Handle(ctx context.Context, canDial func(netip.AddrPort) bool) error
}

type Attestor interface {
	WriteGrant(ctx context.Context, guest string, dst netip.AddrPort) error
}

type snapshot struct{ dsts map[netip.AddrPort]bool }

func (s *snapshot) with(dst netip.AddrPort) *snapshot {
	m := maps.Clone(s.dsts)
	m[dst] = true
	return &snapshot{dsts: m}
}

type Instance struct {
	name   string
	remote Attestor
	rules  atomic.Pointer[snapshot]
}

func NewInstance(name string, a Attestor) *Instance {
	in := &Instance{name: name, remote: a}
	in.rules.Store(&snapshot{dsts: map[netip.AddrPort]bool{}})
	return in
}

func (in *Instance) canDial(dst netip.AddrPort) bool { return in.rules.Load().dsts[dst] }

func (in *Instance) Serve(ctx context.Context, g Guest) error { return g.Handle(ctx, in.canDial) }

func (in *Instance) extend(ctx context.Context, dst netip.AddrPort) error {
	if err := in.remote.WriteGrant(ctx, in.name, dst); err != nil {
		return err
	}
	in.rules.Store(in.rules.Load().with(dst)) // want "swap-race"
	return nil
}

func (in *Instance) Admin() http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		dst, err := netip.ParseAddrPort(r.FormValue("dst"))
		if err == nil {
			err = in.extend(r.Context(), dst)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
		}
	}
}
