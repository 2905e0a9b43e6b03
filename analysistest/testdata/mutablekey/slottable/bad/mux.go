// Package jailmux answers reachability queries from jailed workers.
package jailmux

import (
	"net/netip"

	"golang.org/x/sys/unix"
)

type Mux struct {
	ep     int
	ranges [1024][]netip.Prefix
}

func New() (*Mux, error) {
	ep, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	return &Mux{ep: ep}, nil
}

// Attach takes the next worker from ln. It must be called before Loop.
func (m *Mux) Attach(ln int, allowed []netip.Prefix) error {
	s, _, err := unix.Accept4(ln, unix.SOCK_CLOEXEC)
	if err != nil {
		return err
	}
	if s >= len(m.ranges) {
		unix.Close(s)
		return unix.EMFILE
	}
	m.ranges[s] = allowed
	return unix.EpollCtl(m.ep, unix.EPOLL_CTL_ADD, s, &unix.EpollEvent{Events: unix.EPOLLIN, Fd: int32(s)})
}

func (m *Mux) permits(fd int, dst netip.Addr) bool {
	for _, p := range m.ranges[fd] { // want "key-fd"
		if p.Contains(dst) {
			return true
		}
	}
	return false
}

// Loop calls connect for each destination that a worker may reach.
func (m *Mux) Loop(connect func(fd int, dst netip.Addr)) error {
	events := make([]unix.EpollEvent, 32)
	buf := make([]byte, 16)
	for {
		n, err := unix.EpollWait(m.ep, events, -1)
		if err == unix.EINTR {
			continue
		} else if err != nil {
			return err
		}
		for _, ev := range events[:n] {
			fd := int(ev.Fd)
			got, err := unix.Read(fd, buf)
			if err != nil || got == 0 {
				unix.Close(fd)
				continue
			}
			dst, ok := netip.AddrFromSlice(buf[:got])
			if !ok || !m.permits(fd, dst) {
				unix.Write(fd, []byte{byte(unix.EPERM)})
				continue
			}
			connect(fd, dst)
		}
	}
}
