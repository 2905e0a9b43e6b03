// Package famsuper answers socket(2) notifications for a confined process.
package famsuper

import (
	"errors"
	"log"
	"syscall"

	libseccomp "github.com/seccomp/libseccomp-golang"
)

type Decisions interface {
	Persist(tool string, family uint64) error
}

type Supervisor struct {
	Tool     string
	Listener libseccomp.ScmpFd
	Store    Decisions
	Ask      func(tool string, family uint64) bool

	families map[uint64]bool
}

func (s *Supervisor) proceed(id uint64) error {
	return libseccomp.NotifRespond(s.Listener, &libseccomp.ScmpNotifResp{ID: id, Flags: libseccomp.NotifRespFlagContinue})
}

func (s *Supervisor) refuse(id uint64) error {
	return libseccomp.NotifRespond(s.Listener, &libseccomp.ScmpNotifResp{ID: id, Error: int32(syscall.EACCES)})
}

func (s *Supervisor) handle(req *libseccomp.ScmpNotifReq) error {
	family := req.Data.Args[0]
	if s.families[family] {
		return libseccomp.NotifRespond(s.Listener, &libseccomp.ScmpNotifResp{ID: req.ID, Flags: libseccomp.NotifRespFlagContinue})
	}
	if !s.Ask(s.Tool, family) {
		return s.refuse(req.ID)
	}
	if err := s.Store.Persist(s.Tool, family); err != nil {
		return errors.Join(err, s.refuse(req.ID))
	}
	s.families[family] = true
	return s.proceed(req.ID)
}

func (s *Supervisor) Serve() error {
	s.families = map[uint64]bool{syscall.AF_UNIX: true}
	for {
		req, err := libseccomp.NotifReceive(s.Listener)
		if err != nil {
			return err
		}
		if err := s.handle(req); err != nil {
			log.Printf("notification %d: %v", req.ID, err)
		}
	}
}
