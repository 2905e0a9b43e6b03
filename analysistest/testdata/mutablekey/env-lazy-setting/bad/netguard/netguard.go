// Package netguard provides the dialer that plugins use.
package netguard

import (
	"context"
	"fmt"
	"net"
	"slices"
)

type DialFunc func(ctx context.Context, network, address string) (net.Conn, error)

type Dialer struct {
	Level func() string
	Allow map[string][]string
}

func (d *Dialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	hosts := d.Allow[d.Level()] // want "key-env"
	if !slices.Contains(hosts, host) {
		return nil, fmt.Errorf("netguard: %s is blocked", host)
	}
	return new(net.Dialer).DialContext(ctx, network, address)
}
