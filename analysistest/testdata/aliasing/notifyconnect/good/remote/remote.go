// Package remote looks into a supervised process.
package remote

import (
	"encoding/binary"
	"errors"
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

func Sockaddr(pid uint32, at uint64) (netip.AddrPort, error) {
	mem, err := os.Open(fmt.Sprintf("/proc/%d/mem", pid))
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer mem.Close()
	var raw [8]byte
	if _, err := mem.ReadAt(raw[:], int64(at)); err != nil {
		return netip.AddrPort{}, err
	}
	if binary.NativeEndian.Uint16(raw[:]) != unix.AF_INET {
		return netip.AddrPort{}, errors.New("unsupported family")
	}
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte(raw[4:])), binary.BigEndian.Uint16(raw[2:])), nil
}

func Connect(pid uint32, sock int, to netip.AddrPort) error {
	pidfd, err := unix.PidfdOpen(int(pid), 0)
	if err != nil {
		return err
	}
	defer unix.Close(pidfd)
	fd, err := unix.PidfdGetfd(pidfd, sock, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	return unix.Connect(fd, &unix.SockaddrInet4{Addr: to.Addr().As4(), Port: int(to.Port())})
}
