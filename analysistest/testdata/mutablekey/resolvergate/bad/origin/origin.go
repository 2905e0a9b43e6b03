// Package origin tells who is at the other end of a socket.
package origin

import (
	"errors"
	"syscall"
)

type ID uint64

func Of(c syscall.Conn) (id ID, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return 0, err
	}
	cerr := raw.Control(func(s uintptr) {
		var u *syscall.Ucred
		if u, err = syscall.GetsockoptUcred(int(s), syscall.SOL_SOCKET, syscall.SO_PEERCRED); err == nil {
			id = ID(u.Pid)
		}
	})
	return id, errors.Join(cerr, err)
}
