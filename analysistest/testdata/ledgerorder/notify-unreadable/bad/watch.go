// Package watch answers the connect calls of a sandboxed process.
package watch

import (
	"encoding/binary"
	"fmt"
	"log/slog"
	"net/netip"
	"os"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

// Supervisor makes permitted connections on the process's behalf.
type Supervisor struct {
	Listener seccomp.ScmpFd
	PidFD    int
	Peers    map[netip.AddrPort]bool
}

func destination(req *seccomp.ScmpNotifReq) (netip.AddrPort, error) {
	mem, err := os.Open(fmt.Sprintf("/proc/%d/mem", req.Pid))
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer mem.Close()
	var raw [8]byte
	if _, err := mem.ReadAt(raw[:], int64(req.Data.Args[1])); err != nil {
		return netip.AddrPort{}, err
	}
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), binary.BigEndian.Uint16(raw[2:])), nil
}

func (s *Supervisor) connect(theirs int, to netip.AddrPort) error {
	ours, err := unix.PidfdGetfd(s.PidFD, theirs, 0)
	if err != nil {
		return err
	}
	defer unix.Close(ours)
	return unix.Connect(ours, &unix.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())})
}

func (s *Supervisor) answer(req *seccomp.ScmpNotifReq) *seccomp.ScmpNotifResp {
	to, err := destination(req) // want "fail-open"
	if err != nil {
		slog.Debug("address is unreadable", "err", err)
		return &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}
	}
	if !s.Peers[to] {
		return &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EACCES)}
	}
	if err := s.connect(int(req.Data.Args[0]), to); err != nil {
		return &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.ECONNREFUSED)}
	}
	return &seccomp.ScmpNotifResp{ID: req.ID}
}

// Serve answers calls until the listener fails.
func (s *Supervisor) Serve() error {
	for {
		req, err := seccomp.NotifReceive(s.Listener)
		if err != nil {
			return err
		}
		if err := seccomp.NotifRespond(s.Listener, s.answer(req)); err != nil {
			slog.Debug("caller has gone", "err", err)
		}
	}
}
