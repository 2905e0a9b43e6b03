package agent

import (
	"slices"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"

	"example.com/corpus/mutablekey/threadmemo/bad/memo"
)

type question struct {
	caller uint32
	call   seccomp.ScmpSyscall
}

type Agent struct {
	Permitted []string
	answers   memo.Cache[question, bool]
	volume    memo.Cache[uint32, *int]
}

func New(permitted []string) *Agent {
	a := &Agent{Permitted: permitted}
	a.answers.Limit, a.volume.Limit = 4096, 512
	return a
}

func (a *Agent) allows(req *seccomp.ScmpNotifReq) bool {
	q := question{req.Pid, req.Data.Syscall}
	return a.answers.Do(q, func() bool {
		name, err := req.Data.Syscall.GetNameByArch(req.Data.Arch)
		return err == nil && slices.Contains(a.Permitted, name)
	})
}

func (a *Agent) Serve(listener seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(listener)
		if err != nil {
			return err
		}
		resp := seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}
		if !a.allows(req) {
			resp = seccomp.ScmpNotifResp{ID: req.ID, Error: int32(syscall.EPERM)}
		}
		if err := seccomp.NotifRespond(listener, &resp); err != nil {
			return err
		}
	}
}
