package ruledb

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// DB is a host list held under an advisory lock.
type DB struct{ fd int }

func Acquire(name string) (*DB, error) {
	fd, err := unix.Open(name, unix.O_RDWR, 0) // want "policy-inherited"
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(fd, unix.LOCK_EX); err != nil {
		unix.Close(fd)
		return nil, err
	}
	return &DB{fd: fd}, nil
}

func (d *DB) HostAllowed(host string) bool {
	buf := make([]byte, 1<<16)
	n, err := unix.Pread(d.fd, buf, 0)
	if err != nil {
		return false
	}
	return slices.Contains(strings.Fields(string(buf[:n])), host)
}
