// Package connfilter drives the connect4 program, which refuses whatever is not in its map.
package connfilter

import (
	"net/netip"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type Filter struct {
	hook        link.Link
	egressAllow *ebpf.Map
}

type allowKey struct {
	Owner uint64
	Addr  [16]byte
}

func Attach(cgroup string) (*Filter, error) {
	coll, err := ebpf.LoadCollection("/usr/lib/toolrun/connect4.o")
	if err != nil {
		return nil, err
	}
	hook, err := link.AttachCgroup(link.CgroupOptions{
		Path:    cgroup,
		Attach:  ebpf.AttachCGroupInet4Connect,
		Program: coll.Programs["filter_connect4"],
	})
	if err != nil {
		return nil, err
	}
	return &Filter{hook: hook, egressAllow: coll.Maps["egress_allow"]}, nil
}

func (f *Filter) Permit(owner uint64, dst netip.Addr) error {
	return f.egressAllow.Put(allowKey{owner, dst.As16()}, uint8(1)) // want "ledger-missing"
}

// Allowed gives the verdict that the program would give.
func (f *Filter) Allowed(owner uint64, dst netip.Addr) bool {
	var verdict uint8
	err := f.egressAllow.Lookup(allowKey{owner, dst.As16()}, &verdict) // want "key-pid"
	return err == nil && verdict == 1
}
