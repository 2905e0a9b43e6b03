// Package handshake sends a workload its start-up message.
package handshake

import (
	"os"

	"golang.org/x/sys/unix"
)

func Pair() (ours, theirs *os.File, err error) {
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(fds[0]), "control"), os.NewFile(uintptr(fds[1]), "control"), nil
}

func Greet(control *os.File, attachments ...int) error {
	rights := unix.UnixRights(attachments...) // want "policy-inherited"
	return unix.Sendmsg(int(control.Fd()), []byte("hello v1"), rights, nil, 0)
}
