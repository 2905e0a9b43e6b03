// Package supervisor asks the user before a sandboxed tool gets a new kind of socket.
package supervisor

import (
	"github.com/cilium/ebpf"
	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type Ledger interface {
	RecordGrant(cgroup, family uint64) error
}

type familyKey struct {
	Cgroup, Family uint64
}

// Supervisor serves the socket(2) notifications of one tool. The cgroup
// program that filters socket creation looks in AllowedFamilies.
type Supervisor struct {
	Cgroup          uint64
	Ledger          Ledger
	AllowedFamilies *ebpf.Map
	Confirm         func(family uint64) bool
}

func (s *Supervisor) Serve(fd seccomp.ScmpFd) error {
	for {
		req, err := seccomp.NotifReceive(fd)
		if err != nil {
			return err
		}
		family := req.Data.Args[0]
		if !s.Confirm(family) {
			refusal := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EPERM)}
			if err := seccomp.NotifRespond(fd, refusal); err != nil {
				return err
			}
			continue
		}
		if err := s.Ledger.RecordGrant(s.Cgroup, family); err != nil {
			return err
		}
		proceed := &seccomp.ScmpNotifResp{ID: req.ID, Flags: seccomp.NotifRespFlagContinue}
		if err := seccomp.NotifRespond(fd, proceed); err != nil { // want "early-resume"
			return err
		}
		if err := s.AllowedFamilies.Put(familyKey{s.Cgroup, family}, uint8(1)); err != nil {
			return err
		}
	}
}
