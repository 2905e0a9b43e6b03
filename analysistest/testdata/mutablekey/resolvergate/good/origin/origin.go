// Package origin tells who is at the other end of a socket.
package origin

import (
	"errors"
	"syscall"

	"golang.org/x/sys/unix"
)

type ID uint64

func Of(c syscall.Conn) (id ID, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return 0, err
	}
	cerr := raw.Control(func(s uintptr) {
		var h int
		if h, err = unix.GetsockoptInt(int(s), unix.SOL_SOCKET, unix.SO_PEERPIDFD); err != nil {
			return
		}
		defer unix.Close(h)
		info := unix.PidfdInfo{Mask: unix.PIDFD_INFO_CGROUPID}
		if err = unix.IoctlPidfdInfo(h, &info); err == nil {
			id = ID(info.Cgroupid)
		}
	})
	return id, errors.Join(cerr, err)
}
