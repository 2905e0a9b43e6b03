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
