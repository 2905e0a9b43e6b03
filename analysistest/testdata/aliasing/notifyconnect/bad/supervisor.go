// Package supervisor answers connect notifications.
package supervisor

import (
	"net/netip"
	"slices"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"

	"example.com/corpus/aliasing/notifyconnect/bad/remote"
)

type Supervisor struct {
	Listener seccomp.ScmpFd
	Allowed  []netip.Prefix
}

func (s *Supervisor) allowed(a netip.Addr) bool {
	return slices.ContainsFunc(s.Allowed, func(p netip.Prefix) bool { return p.Contains(a) })
}

func (s *Supervisor) answer(req *seccomp.ScmpNotifReq) *seccomp.ScmpNotifResp {
	dst, err := remote.Sockaddr(req.Pid, req.Data.Args[1])
	if err != nil || seccomp.NotifIDValid(s.Listener, req.ID) != nil {
		return &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(syscall.EFAULT)}
	}
	if !s.allowed(dst.Addr()) {
		return &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(syscall.EACCES)}
	}
	return &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue} // want "double-fetch"
}

func (s *Supervisor) Serve() error {
	for {
		req, err := seccomp.NotifReceive(s.Listener)
		if err != nil {
			return err
		}
		if err := seccomp.NotifRespond(s.Listener, s.answer(req)); err != nil {
			return err
		}
	}
}
