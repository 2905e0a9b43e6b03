// Package sandboxnet connects sockets on behalf of processes that may not call connect.
package sandboxnet

import (
	"errors"
	"net"
	"net/netip"
	"sync"

	"golang.org/x/sys/unix"
)

var ErrBlocked = errors.New("destination blocked")

type Desk struct {
	Open    map[netip.AddrPort]struct{}
	cleared sync.Map
}

func receive(c *net.UnixConn) (int, netip.AddrPort, error) {
	msg, oob := make([]byte, 64), make([]byte, unix.CmsgSpace(4))
	n, on, _, _, err := c.ReadMsgUnix(msg, oob)
	if err != nil {
		return -1, netip.AddrPort{}, err
	}
	cms, err := unix.ParseSocketControlMessage(oob[:on])
	if err != nil || len(cms) != 1 {
		return -1, netip.AddrPort{}, errors.New("want one control message")
	}
	got, err := unix.ParseUnixRights(&cms[0])
	if err != nil || len(got) == 0 {
		return -1, netip.AddrPort{}, errors.New("want a socket")
	}
	dst, err := netip.ParseAddrPort(string(msg[:n]))
	if err != nil {
		unix.Close(got[0])
		return -1, dst, err
	}
	return got[0], dst, nil
}

type ticket struct {
	sock uint64
	dst  netip.AddrPort
}

// Handle serves a single request.
func (d *Desk) Handle(c *net.UnixConn) error {
	sock, dst, err := receive(c)
	if err != nil {
		return err
	}
	defer unix.Close(sock)
	var st unix.Stat_t
	if err := unix.Fstat(sock, &st); err != nil {
		return err
	}
	t := ticket{st.Ino, dst}
	if _, ok := d.cleared.Load(t); !ok {
		kind, err := unix.GetsockoptInt(sock, unix.SOL_SOCKET, unix.SO_TYPE)
		if err != nil {
			return err
		}
		if _, listed := d.Open[dst]; !listed || kind != unix.SOCK_STREAM {
			return ErrBlocked
		}
		d.cleared.Store(t, struct{}{})
	}
	if !dst.Addr().Is4() {
		return unix.EAFNOSUPPORT
	}
	return unix.Connect(sock, &unix.SockaddrInet4{Port: int(dst.Port()), Addr: dst.Addr().As4()})
}
