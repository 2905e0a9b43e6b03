// Package sandbox keeps a name that a guest declares. bytes.Cut returns parts of its argument.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net"
	"slices"

	"github.com/tetratelabs/wazero"
)

type Sandbox struct {
	allowed [][]byte
}

func (s *Sandbox) Dial(host string) (net.Conn, error) {
	if !slices.ContainsFunc(s.allowed, func(name []byte) bool { return string(name) == host }) {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func New(ctx context.Context, code []byte) (*Sandbox, error) {
	guest, err := wazero.NewRuntime(ctx).Instantiate(ctx, code)
	if err != nil {
		return nil, err
	}
	view, ok := guest.Memory().Read(0, 256)
	if !ok {
		return nil, errors.New("no manifest")
	}
	name, _, _ := bytes.Cut(view, []byte{0})
	s := new(Sandbox)
	s.allowed = append(s.allowed, name) // want "policy-borrowed"
	return s, nil
}
