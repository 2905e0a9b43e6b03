// Package warden answers the connect calls of a sandboxed process.
package warden

import (
	"errors"
	"net/netip"
	"slices"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"example.com/corpus/aliasing/notify-sockaddr/bad/target"
)

type Warden struct {
	listener seccomp.ScmpFd
	subnets  []netip.Prefix
}

// New takes the listener of a filter that notifies on connect.
func New(listener seccomp.ScmpFd, subnets []netip.Prefix) *Warden {
	return &Warden{listener: listener, subnets: slices.Clone(subnets)}
}

func (w *Warden) reachable(ip netip.Addr) bool {
	return slices.ContainsFunc(w.subnets, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func (w *Warden) answer(req *seccomp.ScmpNotifReq) *seccomp.ScmpNotifResp {
	caller := target.Thread(req.Pid)
	to, err := caller.Inet4(req.Data.Args[1])
	if err != nil || seccomp.NotifIDValid(w.listener, req.ID) != nil {
		return &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EINVAL)}
	}
	if !w.reachable(to.Addr()) {
		return &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EACCES)}
	}
	return &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue} // want "double-fetch"
}

// Serve answers calls until the listener fails.
func (w *Warden) Serve() error {
	for {
		req, err := seccomp.NotifReceive(w.listener)
		if err == nil {
			err = seccomp.NotifRespond(w.listener, w.answer(req))
		}
		if err != nil && !errors.Is(err, unix.ENOENT) {
			return err
		}
	}
}
