package broker

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"sync"
)

type Broker struct {
	mu        sync.RWMutex
	upstreams []string
	dialer    net.Dialer
}

func New(list string) *Broker {
	return &Broker{upstreams: strings.Fields(list)}
}

func (b *Broker) Upstreams() []string {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return b.upstreams // want "policy-shared"
}

func (b *Broker) allowed(host string) bool {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.Contains(b.upstreams, host)
}

func (b *Broker) Open(ctx context.Context, host string) (net.Conn, error) {
	if !b.allowed(host) {
		return nil, fmt.Errorf("upstream %s denied", host)
	}
	return b.dialer.DialContext(ctx, "tcp", net.JoinHostPort(host, "443"))
}
