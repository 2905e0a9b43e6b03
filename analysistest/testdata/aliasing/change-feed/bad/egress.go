// Package egress filters plugin connections by network and tells plugins about changes.
package egress

import (
	"fmt"
	"net"
	"net/netip"
	"slices"
	"sync"
)

// Change announces networks that have become reachable.
type Change struct {
	Revision int
	Added    []netip.Prefix
}

// Plugin is a long-running connector written by a third party.
type Plugin interface {
	Serve(changes <-chan Change, dial func(netip.AddrPort) (net.Conn, error))
}

type Filter struct {
	mu       sync.RWMutex
	nets     []netip.Prefix
	revision int
	feeds    []chan Change
}

func (f *Filter) permits(ip netip.Addr) bool {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return slices.ContainsFunc(f.nets, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func (f *Filter) dial(to netip.AddrPort) (net.Conn, error) {
	if !f.permits(to.Addr()) {
		return nil, fmt.Errorf("egress: %s refused", to)
	}
	return net.Dial("tcp", to.String())
}

// Attach starts p in the background.
func (f *Filter) Attach(p Plugin) {
	feed := make(chan Change, 16)
	f.mu.Lock()
	f.feeds = append(f.feeds, feed)
	f.mu.Unlock()
	go p.Serve(feed, f.dial)
}

// Extend is called by the operator console to open more networks.
func (f *Filter) Extend(nets ...netip.Prefix) {
	f.mu.Lock()
	defer f.mu.Unlock()
	before := len(f.nets)
	f.nets = append(f.nets, nets...) // want "ledger-missing"
	f.revision++
	for _, feed := range f.feeds {
		select {
		case feed <- Change{Revision: f.revision, Added: f.nets[before:]}: // want "policy-shared"
		default:
		}
	}
}
