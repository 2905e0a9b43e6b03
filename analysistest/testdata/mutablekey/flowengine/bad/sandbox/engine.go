package sandbox

import (
	"context"
	"net/netip"

	"example.com/corpus/mutablekey/flowengine/bad/flow"
)

type Binding struct {
	Owner int
	Nets  []netip.Prefix
}

type Engine struct {
	bindings []Binding
	fallback []netip.Prefix
}

func NewEngine(fallback []netip.Prefix, bindings ...Binding) *Engine {
	return &Engine{bindings: bindings, fallback: fallback}
}

func (e *Engine) netsOf(pid int) []netip.Prefix {
	for _, b := range e.bindings {
		if b.Owner == pid { // want "key-pid"
			return b.Nets
		}
	}
	return e.fallback
}

func (e *Engine) Decide(pid int, dest netip.AddrPort) flow.Action {
	for _, n := range e.netsOf(pid) {
		if n.Contains(dest.Addr()) {
			return flow.Accept
		}
	}
	return flow.Drop
}

func (e *Engine) Run(ctx context.Context, events <-chan flow.Event) {
	for {
		select {
		case <-ctx.Done():
			return
		case ev := <-events:
			ev.Reply <- e.Decide(ev.TGID, ev.Dest)
		}
	}
}
