package overseer

import (
	"log/slog"
	"net/netip"
	"slices"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"

	"example.com/corpus/aliasing/connectnotify/bad/remote"
)

type Overseer struct {
	Listener seccomp.ScmpFd
	Nets     []netip.Prefix
}

func (o *Overseer) allowed(ip netip.Addr) bool {
	return slices.ContainsFunc(o.Nets, func(p netip.Prefix) bool { return p.Contains(ip) })
}

func (o *Overseer) onConnect(req *seccomp.ScmpNotifReq) error {
	refuse := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EACCES)}
	dst, err := remote.Inet4(req.Pid, req.Data.Args[1])
	if err != nil || !o.allowed(dst.Addr()) {
		return seccomp.NotifRespond(o.Listener, refuse)
	}
	if err := seccomp.NotifIDValid(o.Listener, req.ID); err != nil {
		return err
	}
	return seccomp.NotifRespond(o.Listener, &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}) // want "double-fetch"
}

func (o *Overseer) Loop() error {
	for {
		req, err := seccomp.NotifReceive(o.Listener)
		if err != nil {
			return err
		}
		if err := o.onConnect(req); err != nil {
			slog.Warn("connect notification", "err", err)
		}
	}
}
