// Package addrtab stores IPv4 addresses in a form that C clients can read.
package addrtab

import (
	"bytes"
	"net/netip"
	"os"
	"slices"

	"golang.org/x/sys/unix"
)

type Table struct {
	File    *os.File
	entries []byte
}

func Build(addrs []netip.Addr) (*Table, error) {
	var flat []byte
	for _, a := range addrs {
		flat = append(flat, a.AsSlice()...)
	}
	fd, err := unix.MemfdCreate("addrtab", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "addrtab")
	if _, err := f.Write(flat); err != nil {
		f.Close()
		return nil, err
	}
	const seals = unix.F_SEAL_SHRINK | unix.F_SEAL_GROW | unix.F_SEAL_SEAL
	if _, err := unix.FcntlInt(f.Fd(), unix.F_ADD_SEALS, seals); err != nil {
		f.Close()
		return nil, err
	}
	mem, err := unix.Mmap(fd, 0, len(flat), unix.PROT_READ, unix.MAP_SHARED) // want "policy-mapped"
	if err != nil {
		f.Close()
		return nil, err
	}
	return &Table{File: f, entries: mem}, nil
}

func (t *Table) Allowed(a netip.Addr) bool {
	for e := range slices.Chunk(t.entries, 4) {
		if bytes.Equal(e, a.AsSlice()) {
			return true
		}
	}
	return false
}
