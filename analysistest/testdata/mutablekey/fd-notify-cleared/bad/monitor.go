// Package monitor answers sendmsg(2) notifications for one confined process.
package monitor

import (
	"net/netip"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type Monitor struct {
	Listener  seccomp.ScmpFd
	Target    int // pidfd
	AllowNets []netip.Prefix
}

func (m *Monitor) peerAllowed(sock int) bool {
	sa, _ := unix.Getpeername(sock)
	in4, ok := sa.(*unix.SockaddrInet4)
	if !ok {
		return false
	}
	for _, prefix := range m.AllowNets {
		if prefix.Contains(netip.AddrFrom4(in4.Addr)) {
			return true
		}
	}
	return false
}

func (m *Monitor) Run() error {
	cleared := map[uint64]bool{}
	for {
		req, err := seccomp.NotifReceive(m.Listener)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EPERM)}
		sockfd := req.Data.Args[0]
		if sock, err := unix.PidfdGetfd(m.Target, int(sockfd), 0); err == nil {
			if cleared[sockfd] || m.peerAllowed(sock) { // want "key-fd"
				cleared[sockfd] = true
				resp.Error, resp.Flags = 0, seccomp.NotifRespFlagContinue
			}
			unix.Close(sock)
		}
		if err := seccomp.NotifRespond(m.Listener, resp); err != nil && err != unix.ENOENT {
			return err
		}
	}
}
