package target

import (
	"strconv"

	"golang.org/x/sys/unix"
)

// CString reads a NUL-terminated string from a process.
func CString(pid uint32, addr uint64) (string, error) {
	fd, err := unix.Open("/proc/"+strconv.Itoa(int(pid))+"/mem", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return "", err
	}
	defer unix.Close(fd)
	buf := make([]byte, unix.PathMax)
	n, err := unix.Pread(fd, buf, int64(addr))
	if err != nil {
		return "", err
	}
	return unix.ByteSliceToString(buf[:n]), nil
}
