package subject

import (
	"strings"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

type Subject struct {
	User uint32
	Line string
}

func Describe(sock uintptr) (Subject, error) {
	cred, err := unix.GetsockoptUcred(int(sock), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return Subject{}, err
	}
	s := Subject{User: cred.Uid}
	if p, err := procfs.NewProc(int(cred.Pid)); err == nil {
		words, _ := p.CmdLine()
		s.Line = strings.Join(words, " ")
	}
	return s, nil
}
