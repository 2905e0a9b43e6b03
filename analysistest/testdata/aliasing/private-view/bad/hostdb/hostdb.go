// Package hostdb stores a host allowlist as one line per host.
package hostdb

import (
	"bytes"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

type DB struct {
	File *os.File
	data []byte
}

func Build(hosts ...string) (*DB, error) {
	fd, err := unix.MemfdCreate("hosts", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return nil, err
	}
	f := os.NewFile(uintptr(fd), "hosts")
	n, err := f.WriteString("\n" + strings.Join(hosts, "\n") + "\n")
	if err != nil {
		return nil, err
	}
	data, err := unix.Mmap(fd, 0, n, unix.PROT_READ, unix.MAP_PRIVATE) // want "policy-mapped"
	return &DB{File: f, data: data}, err
}

func (db *DB) Allowed(host string) bool {
	return bytes.Contains(db.data, []byte("\n"+host+"\n"))
}
