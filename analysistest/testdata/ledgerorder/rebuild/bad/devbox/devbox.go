package devbox

import (
	"fmt"
	"net/netip"
	"slices"
	"sync"

	"example.com/corpus/ledgerorder/rebuild/bad/kernel"
)

type Recorder interface {
	Store(box string, addrs []netip.Addr) error
}

type Firewall struct {
	Box      string
	Set      kernel.Set
	Recorder Recorder

	mu    sync.Mutex
	peers []netip.Addr
}

func (f *Firewall) stage(peer netip.Addr) ([]netip.Addr, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	want := append(slices.Clone(f.peers), peer)
	if err := f.Recorder.Store(f.Box, want); err != nil {
		return nil, err
	}
	f.peers = want
	return want, nil
}

// AllowPeer may be called from any goroutine.
func (f *Firewall) AllowPeer(peer netip.Addr) error {
	want, err := f.stage(peer)
	if err != nil {
		return fmt.Errorf("devbox %s: %w", f.Box, err)
	}
	return f.Set.Replace(want) // want "swap-race"
}
