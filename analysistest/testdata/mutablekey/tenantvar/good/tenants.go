// Package netjail applies per-tenant address ranges.
package netjail

import (
	"errors"
	"net"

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
	peer, err := unix.GetsockoptInt(conn, unix.SOL_SOCKET, unix.SO_PEERPIDFD)
	if err != nil {
		return nil, err
	}
	defer unix.Close(peer)
	info := unix.PidfdInfo{Mask: unix.PIDFD_INFO_CGROUPID}
	if err := unix.IoctlPidfdInfo(peer, &info); err != nil {
		return nil, err
	}
	for _, tn := range t.tenants {
		if tn.Cgroup == info.Cgroupid {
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
