// Package cgfilter limits the addresses that a cgroup may connect to.
package cgfilter

import (
	"net/netip"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type objects struct {
	Connect *ebpf.Program `ebpf:"egress_connect4"`
	Allowed *ebpf.Map     `ebpf:"egress_allowed_v4"`
}

type Filter struct {
	link.Link
	objs objects
}

func Attach(object, cgroup string, peers ...netip.Addr) (*Filter, error) {
	spec, err := ebpf.LoadCollectionSpec(object)
	if err != nil {
		return nil, err
	}
	f := new(Filter)
	if err := spec.LoadAndAssign(&f.objs, nil); err != nil {
		return nil, err
	}
	for _, peer := range peers {
		if err := f.objs.Allowed.Put(peer.As4(), uint8(1)); err != nil {
			return nil, err
		}
	}
	f.Link, err = link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInet4Connect, Program: f.objs.Connect})
	return f, err
}

// PeersFD lets a client library choose a mirror that it can reach.
func (f *Filter) PeersFD() int {
	return f.objs.Allowed.FD()
}
