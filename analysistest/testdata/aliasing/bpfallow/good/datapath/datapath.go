package datapath

import (
	"fmt"
	"net/netip"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type Objects struct {
	Connect4     *ebpf.Program `ebpf:"filter_connect4"`
	AllowedAddrs *ebpf.Map     `ebpf:"allowed_addrs"`
}

func Attach(cgroup string, addrs []netip.Addr) (*Objects, link.Link, error) {
	spec, err := ebpf.LoadCollectionSpec("/usr/lib/podnet/egress.o")
	if err != nil {
		return nil, nil, err
	}
	objs := new(Objects)
	if err := spec.LoadAndAssign(objs, nil); err != nil {
		return nil, nil, err
	}
	for _, a := range addrs {
		if err := objs.AllowedAddrs.Put(a.As4(), uint8(1)); err != nil {
			return nil, nil, fmt.Errorf("add %s: %w", a, err)
		}
	}
	if err := objs.AllowedAddrs.Freeze(); err != nil {
		return nil, nil, fmt.Errorf("freeze: %w", err)
	}
	l, err := link.AttachCgroup(link.CgroupOptions{
		Path:    cgroup,
		Attach:  ebpf.AttachCGroupInet4Connect,
		Program: objs.Connect4,
	})
	return objs, l, err
}
