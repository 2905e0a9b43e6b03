// Package supervisor answers kill(2) notifications from confined tools.
package supervisor

import (
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
)

// Policy says which signals a tool may send to itself, and which to others.
type Policy struct {
	Own, Others map[uint64]bool
	Leader      int
}

func (p *Policy) Allows(sender, target int, signal uint64) bool {
	signals := p.Others
	if sender == target || sender == p.Leader { // want "key-pid"
		signals = p.Own
	}
	return signals[signal]
}

func Serve(listener seccomp.ScmpFd, policy *Policy) error {
	for {
		req, err := seccomp.NotifReceive(listener)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID}
		if policy.Allows(int(req.Pid), int(req.Data.Args[0]), req.Data.Args[1]) {
			resp.Flags = seccomp.NotifRespFlagContinue
		} else {
			resp.Error = int32(syscall.EPERM)
		}
		if err := seccomp.NotifRespond(listener, resp); err != nil && err != syscall.ENOENT {
			return err
		}
	}
}
