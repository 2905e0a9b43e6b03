package egress

import (
	"net/netip"

	"golang.org/x/sys/unix"

	"example.com/corpus/mutablekey/splicetable/good/poll"
)

type Forwarder struct {
	Allowed map[netip.AddrPort]bool
	Loop    *poll.Loop
}

func (f *Forwarder) Forward(clientFD int, dst netip.AddrPort) error {
	if clientFD < 0 {
		return unix.EBADF
	}
	if !dst.Addr().Is4() || !f.Allowed[dst] {
		return unix.EACCES
	}
	up, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	if err := unix.Connect(up, &unix.SockaddrInet4{Addr: dst.Addr().As4(), Port: int(dst.Port())}); err != nil {
		unix.Close(up)
		return err
	}
	f.Loop.Join(clientFD, up)
	return nil
}
