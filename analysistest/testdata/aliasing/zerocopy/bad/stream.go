package stream

import (
	"errors"
	"fmt"
	"net"
	"unsafe"
)

// SinkPlugin ships records to one remote system.
type SinkPlugin interface {
	Destination() []byte
	Ship(c net.Conn, batch [][]byte) error
}

func text(b []byte) string {
	return unsafe.String(unsafe.SliceData(b), len(b))
}

type egressPolicy struct {
	pinnedHost string
}

func (p *egressPolicy) check(host string) error {
	if host != p.pinnedHost {
		return fmt.Errorf("sink is pinned to %s, not %s", p.pinnedHost, host)
	}
	return nil
}

type Pipeline struct {
	sink   SinkPlugin
	policy egressPolicy
}

func Build(sink SinkPlugin, confirm func(string) bool) (*Pipeline, error) {
	dest := text(sink.Destination())
	if !confirm(dest) {
		return nil, errors.New("operator declined the sink")
	}
	p := &Pipeline{sink: sink}
	p.policy.pinnedHost = dest // want "policy-borrowed"
	return p, nil
}

func (p *Pipeline) Flush(host string, batch [][]byte) error {
	if err := p.policy.check(host); err != nil {
		return err
	}
	c, err := net.Dial("tcp", net.JoinHostPort(host, "6514"))
	if err != nil {
		return err
	}
	defer c.Close()
	return p.sink.Ship(c, batch)
}
