// Package egressgate filters the connections of a shared network namespace.
package egressgate

import (
	"net"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

type Verdict uint8

const (
	Reject Verdict = iota
	Accept
)

type Gate struct {
	self  int32
	ports map[netip.Addr][]uint16
}

func New(ports map[netip.Addr][]uint16) *Gate {
	return &Gate{self: int32(os.Getpid()), ports: ports}
}

func credentials(c *net.UnixConn) (cred *unix.Ucred, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return nil, err
	}
	if cerr := raw.Control(func(fd uintptr) {
		cred, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	}); cerr != nil {
		return nil, cerr
	}
	return cred, err
}

// Judge rules on dst. The daemon's health probes use the same socket.
func (g *Gate) Judge(c *net.UnixConn, dst netip.AddrPort) Verdict {
	cred, err := credentials(c)
	if err != nil {
		return Reject
	}
	if cred.Pid == g.self {
		return Accept
	}
	for _, p := range g.ports[dst.Addr()] {
		if p == dst.Port() {
			return Accept
		}
	}
	return Reject
}
