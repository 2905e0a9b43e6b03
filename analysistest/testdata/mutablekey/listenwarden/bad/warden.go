// Package warden answers seccomp notifications for a confined build step.
package warden

import (
	"fmt"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

// Warden decides which sockets of the step may accept connections.
type Warden struct {
	pidfd    int
	families map[int]bool
	settled  map[uint64]bool
}

// New supervises the process behind pidfd.
func New(pidfd int, families ...int) *Warden {
	w := &Warden{pidfd: pidfd, families: map[int]bool{}, settled: map[uint64]bool{}}
	for _, f := range families {
		w.families[f] = true
	}
	return w
}

func (w *Warden) mayListen(req *seccomp.ScmpNotifReq) bool {
	target := req.Data.Args[0]
	if ok, seen := w.settled[target]; seen { // want "key-fd"
		return ok
	}
	local, err := unix.PidfdGetfd(w.pidfd, int(target), 0)
	if err != nil {
		return false
	}
	defer unix.Close(local)
	family, err := unix.GetsockoptInt(local, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err != nil {
		return false
	}
	ok := w.families[family]
	w.settled[target] = ok
	return ok
}

// Serve handles listen(2) notifications until the listener fails.
func (w *Warden) Serve(listener seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(listener)
		if err != nil {
			return fmt.Errorf("receive: %w", err)
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID}
		if w.mayListen(req) {
			resp.Flags = seccomp.NotifRespFlagContinue
		} else {
			resp.Error = int32(unix.EACCES)
		}
		if err := seccomp.NotifRespond(listener, resp); err != nil {
			return fmt.Errorf("respond: %w", err)
		}
	}
}
