package main

import (
	"log"

	seccomp "github.com/seccomp/libseccomp-golang"
	"golang.org/x/sys/unix"
)

type supervisor struct {
	notify   seccomp.ScmpFd
	pidfd    int
	families map[int]bool
	seen     map[uint64]bool // by SO_COOKIE
}

func (s *supervisor) permitted(req *seccomp.ScmpNotifReq) bool {
	sock, err := unix.PidfdGetfd(s.pidfd, int(req.Data.Args[0]), 0)
	if err != nil {
		return false
	}
	defer unix.Close(sock)
	id, err := unix.GetsockoptUint64(sock, unix.SOL_SOCKET, unix.SO_COOKIE)
	if err != nil {
		return false
	}
	if ok, hit := s.seen[id]; hit {
		return ok
	}
	family, err := unix.GetsockoptInt(sock, unix.SOL_SOCKET, unix.SO_DOMAIN)
	if err != nil {
		return false
	}
	ok := s.families[family]
	s.seen[id] = ok
	return ok
}

func (s *supervisor) loop() error {
	for {
		req, err := seccomp.NotifReceive(s.notify)
		if err != nil {
			return err
		}
		resp := &seccomp.ScmpNotifResp{ID: req.ID, Error: int32(unix.EACCES)}
		if s.permitted(req) {
			resp.Error, resp.Flags = 0, seccomp.NotifRespFlagContinue
		}
		if err := seccomp.NotifRespond(s.notify, resp); err != nil {
			log.Print(err)
		}
	}
}

func main() {
	// The launcher passes the listener as 3 and the workload's pidfd as 4.
	s := &supervisor{notify: 3, pidfd: 4, families: map[int]bool{unix.AF_UNIX: true}, seen: map[uint64]bool{}}
	log.Fatal(s.loop())
}
