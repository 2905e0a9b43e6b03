// Package supervisor answers socket(2) notifications from confined tools.
package supervisor

import (
	"slices"
	"syscall"

	seccomp "github.com/seccomp/libseccomp-golang"
)

// Policy lists the address families in which a tool may open sockets.
type Policy struct {
	Families []uint64
}

func (p Policy) Allows(family uint64) bool { return slices.Contains(p.Families, family) }

// Supervisor serves the listener of one tool.
type Supervisor struct {
	listener seccomp.ScmpFd
	fallback Policy
	byTask   map[uint32]Policy
}

func New(listener seccomp.ScmpFd, fallback Policy) *Supervisor {
	return &Supervisor{listener: listener, fallback: fallback, byTask: map[uint32]Policy{}}
}

// Restrict replaces the default for the tool. Call it before Serve.
func (s *Supervisor) Restrict(pid int, p Policy) {
	s.byTask[uint32(pid)] = p
}

func (s *Supervisor) Serve() error {
	for {
		req, err := seccomp.NotifReceive(s.listener)
		if err != nil {
			return err
		}
		policy, ok := s.byTask[req.Pid] // want "key-pid"
		if !ok {
			policy = s.fallback
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID}
		if policy.Allows(req.Data.Args[0]) {
			resp.Flags = seccomp.NotifRespFlagContinue
		} else {
			resp.Error = int32(syscall.EACCES)
		}
		if err := seccomp.NotifRespond(s.listener, resp); err != nil && err != syscall.ENOENT {
			return err
		}
	}
}
