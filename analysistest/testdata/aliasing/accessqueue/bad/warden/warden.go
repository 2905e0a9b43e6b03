package warden

import (
	"context"
	"net/netip"
	"sync"

	"example.com/corpus/aliasing/accessqueue/bad/proto"
)

type Warden struct {
	mu        sync.Mutex
	openPorts map[uint16]bool
}

func (w *Warden) AllowConnect(dst netip.AddrPort) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.openPorts[dst.Port()]
}

func unprivileged(ports map[uint16]bool) bool {
	for p := range ports {
		if p < 1024 {
			return false
		}
	}
	return true
}

func (w *Warden) Host(ctx context.Context, g proto.Guest) {
	asks := make(chan proto.AccessRequest)
	go g.Main(ctx, asks)
	for {
		select {
		case <-ctx.Done():
			return
		case req := <-asks:
			ok := unprivileged(req.Ports)
			if ok {
				w.mu.Lock()
				w.openPorts = req.Ports // want "policy-borrowed" "ledger-missing"
				w.mu.Unlock()
			}
			req.Reply <- ok
		}
	}
}
