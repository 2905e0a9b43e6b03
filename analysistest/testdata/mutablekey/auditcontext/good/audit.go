package callaudit

import (
	"log/slog"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
	"github.com/shirou/gopsutil/v4/process"
)

type Supervisor struct {
	Allowed map[seccomp.ScmpSyscall]bool
	Log     *slog.Logger
	labels  map[uint32]string
	warned  map[string]bool
}

func New(allowed map[seccomp.ScmpSyscall]bool) *Supervisor {
	return &Supervisor{Allowed: allowed, Log: slog.Default(), labels: map[uint32]string{}, warned: map[string]bool{}}
}

func (s *Supervisor) label(tid uint32) string {
	if l, ok := s.labels[tid]; ok {
		return l
	}
	p, err := process.NewProcess(int32(tid))
	if err != nil {
		return "?"
	}
	name, _ := p.Name()
	dir, _ := p.Cwd()
	s.labels[tid] = name + " in " + dir
	return s.labels[tid]
}

func (s *Supervisor) decide(req *seccomp.ScmpNotifReq) bool {
	if s.Allowed[req.Data.Syscall] {
		return true
	}
	who := s.label(req.Pid)
	if s.warned[who] {
		return false
	}
	s.warned[who] = true
	s.Log.Warn("call refused", "who", who, "nr", req.Data.Syscall)
	return false
}

func (s *Supervisor) Serve(fd seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(fd)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(syscall.EPERM)}
		if s.decide(req) {
			resp.Error, resp.Flags = 0, seccomp.NotifRespFlagContinue
		}
		if err := seccomp.NotifRespond(fd, resp); err != nil {
			return err
		}
	}
}
