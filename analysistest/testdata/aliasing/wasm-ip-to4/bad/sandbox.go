// Package sandbox keeps an address that a guest declares. IP.To4 returns a part of its receiver.
package sandbox

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/tetratelabs/wazero"
)

type Sandbox struct {
	allowed []net.IP
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if !slices.ContainsFunc(s.allowed, func(ip net.IP) bool { return ip.String() == host }) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// New runs the guest's start function, in which it declares what it needs.
func New(ctx context.Context, code []byte) (*Sandbox, error) {
	rt := wazero.NewRuntime(ctx)
	guest, err := rt.Instantiate(ctx, code)
	if err != nil {
		return nil, err
	}
	view, ok := guest.Memory().Read(0, 16)
	if !ok {
		return nil, errors.New("no manifest")
	}
	s := new(Sandbox)
	s.allowed = append(s.allowed, net.IP(view).To4()) // want "policy-borrowed"
	return s, nil
}
