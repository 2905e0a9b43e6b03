// Package jailnet connects sockets on behalf of jailed programs.
package jailnet

import (
	"net"
	"net/netip"

	"golang.org/x/sys/unix"
)

type state uint8

const (
	unknown state = iota
	cleared
	blocked
)

type Connector struct {
	Networks []netip.Prefix
	states   map[uint64]state
}

func NewConnector(nets ...netip.Prefix) *Connector {
	return &Connector{Networks: nets, states: map[uint64]state{}}
}

func (c *Connector) evaluate(dst netip.Addr) state {
	for _, n := range c.Networks {
		if n.Contains(dst) {
			return cleared
		}
	}
	return blocked
}

// Next receives one socket and one address, and connects the former.
func (c *Connector) Next(ctl *net.UnixConn) error {
	buf, oob := make([]byte, 64), make([]byte, unix.CmsgSpace(4))
	n, oobn, _, _, err := ctl.ReadMsgUnix(buf, oob)
	if err != nil {
		return err
	}
	msgs, err := unix.ParseSocketControlMessage(oob[:oobn])
	if err != nil || len(msgs) == 0 {
		return unix.EBADMSG
	}
	got, err := unix.ParseUnixRights(&msgs[0])
	if err != nil || len(got) == 0 {
		return unix.EBADMSG
	}
	s := got[0]
	defer unix.Close(s)
	dst, err := netip.ParseAddrPort(string(buf[:n]))
	if err != nil || !dst.Addr().Is4() {
		return unix.EINVAL
	}
	var st unix.Stat_t
	if err := unix.Fstat(s, &st); err != nil {
		return err
	}
	slot := st.Ino
	v := c.states[slot]
	if v != blocked {
		v = c.evaluate(dst.Addr())
		c.states[slot] = v
	}
	if v != cleared {
		return unix.EACCES
	}
	return unix.Connect(s, &unix.SockaddrInet4{Addr: dst.Addr().As4(), Port: int(dst.Port())})
}
