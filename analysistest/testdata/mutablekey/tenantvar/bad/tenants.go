// Package netjail applies per-tenant address ranges.
package netjail

import (
	"bytes"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sys/unix"
)

var ErrDenied = errors.New("netjail: address outside the tenant's ranges")

type Tenant struct {
	Label  string
	Cgroup uint64
	Ranges []*net.IPNet
}

type Table struct{ tenants []*Tenant }

func NewTable(tenants ...*Tenant) *Table { return &Table{tenants} }

func (t *Table) tenantOf(conn int) (*Tenant, error) {
	cred, err := unix.GetsockoptUcred(conn, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return nil, err
	}
	block, err := os.ReadFile(filepath.Join("/proc", strconv.Itoa(int(cred.Pid)), "environ"))
	if err != nil {
		return nil, err
	}
	var label string
	for kv := range bytes.SplitSeq(block, []byte{0}) {
		if v, ok := bytes.CutPrefix(kv, []byte("TENANT=")); ok {
			label = string(v)
		}
	}
	for _, tn := range t.tenants {
		if tn.Label == label { // want "key-env"
			return tn, nil
		}
	}
	return nil, ErrDenied
}

// Authorize checks an address requested by the peer of conn.
func (t *Table) Authorize(conn int, ip net.IP) error {
	tn, err := t.tenantOf(conn)
	if err != nil {
		return err
	}
	for _, r := range tn.Ranges {
		if r.Contains(ip) {
			return nil
		}
	}
	return ErrDenied
}
