package sockid

import (
	"golang.org/x/sys/unix"
)

type ID struct{ Cookie, Inode uint64 }

func Of(pidfd, target int) (ID, error) {
	fd, err := unix.PidfdGetfd(pidfd, target, 0)
	if err != nil {
		return ID{}, err
	}
	defer unix.Close(fd)
	var st unix.Stat_t
	if err := unix.Fstat(fd, &st); err != nil {
		return ID{}, err
	}
	cookie, err := unix.GetsockoptUint64(fd, unix.SOL_SOCKET, unix.SO_COOKIE)
	return ID{Cookie: cookie, Inode: st.Ino}, err
}
