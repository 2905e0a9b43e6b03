// Package broker hands out network leases to in-process guests.
package broker

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"sync"
)

type LeaseRequest struct {
	Ports map[uint16]bool
	Done  chan error
}

type Guest interface {
	Main(ctx context.Context, leases chan<- LeaseRequest, dial func(netip.AddrPort) (net.Conn, error)) error
}

type broker struct {
	mu        sync.Mutex
	openPorts map[uint16]bool
}

func (b *broker) dial(to netip.AddrPort) (net.Conn, error) {
	b.mu.Lock()
	ok := b.openPorts[to.Port()]
	b.mu.Unlock()
	if !ok {
		return nil, errors.New("port not permitted")
	}
	return net.DialTCP("tcp", nil, net.TCPAddrFromAddrPort(to))
}

func (b *broker) lease(req LeaseRequest) error {
	for port := range req.Ports {
		if port < 1024 {
			return errors.New("well-known ports cannot be leased")
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.openPorts = req.Ports // want "policy-borrowed"
	return nil
}

func Host(ctx context.Context, g Guest) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	b := &broker{}
	leases := make(chan LeaseRequest)
	go func() {
		for {
			select {
			case req := <-leases:
				req.Done <- b.lease(req) // want "ledger-missing"
			case <-ctx.Done():
				return
			}
		}
	}()
	return g.Main(ctx, leases, b.dial)
}
