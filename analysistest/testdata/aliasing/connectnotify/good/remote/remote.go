// Package remote reads from a supervised process.
package remote

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

func Inet4(pid uint32, addr uint64) (netip.AddrPort, error) {
	mem, err := os.Open(fmt.Sprintf("/proc/%d/mem", pid))
	if err != nil {
		return netip.AddrPort{}, err
	}
	defer mem.Close()
	var sa [8]byte
	if _, err := mem.ReadAt(sa[:], int64(addr)); err != nil {
		return netip.AddrPort{}, err
	}
	if binary.NativeEndian.Uint16(sa[:]) != unix.AF_INET {
		return netip.AddrPort{}, unix.EAFNOSUPPORT
	}
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte(sa[4:])), binary.BigEndian.Uint16(sa[2:])), nil
}
