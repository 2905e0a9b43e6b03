package notifyask

import (
	"errors"
	"log"
	"syscall"

	"github.com/cilium/ebpf"
	libseccomp "github.com/seccomp/libseccomp-golang"
)

type Ledger interface {
	Append(tool string, nr int32) error
}

// Supervisor answers one tool's seccomp notifications.
type Supervisor struct {
	Tool     string
	Listener libseccomp.ScmpFd
	Ledger   Ledger
	Ask      func(tool string, nr int32) bool

	// SyscallAllow is read by the LSM program attached to the tool.
	SyscallAllow *ebpf.Map
}

func (s *Supervisor) refuse(id uint64) error {
	return libseccomp.NotifRespond(s.Listener, &libseccomp.ScmpNotifResp{ID: id, Error: int32(syscall.EPERM)})
}

func (s *Supervisor) proceed(id uint64) error {
	return libseccomp.NotifRespond(s.Listener, &libseccomp.ScmpNotifResp{ID: id, Flags: libseccomp.NotifRespFlagContinue})
}

func (s *Supervisor) handle(req *libseccomp.ScmpNotifReq) error {
	nr := int32(req.Data.Syscall)
	if !s.Ask(s.Tool, nr) {
		return s.refuse(req.ID)
	}
	if err := s.Ledger.Append(s.Tool, nr); err != nil {
		return errors.Join(err, s.refuse(req.ID))
	}
	if err := s.proceed(req.ID); err != nil { // want "early-resume"
		return err
	}
	return s.SyscallAllow.Put(nr, uint8(1))
}

func (s *Supervisor) Serve() error {
	for {
		req, err := libseccomp.NotifReceive(s.Listener)
		if err != nil {
			return err
		}
		if err := s.handle(req); err != nil {
			log.Printf("%s: %v", s.Tool, err)
		}
	}
}
