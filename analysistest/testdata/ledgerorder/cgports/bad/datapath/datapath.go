package datapath

import (
	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type Key struct {
	Cgroup uint64
	Port   uint64
}

type Objects struct {
	Filter       *ebpf.Program `ebpf:"egress_filter"`
	AllowedPorts *ebpf.Map     `ebpf:"allowed_ports"`
}

func Attach(obj, cgroup string) (*Objects, link.Link, error) {
	spec, err := ebpf.LoadCollectionSpec(obj)
	if err != nil {
		return nil, nil, err
	}
	var o Objects
	if err := spec.LoadAndAssign(&o, nil); err != nil {
		return nil, nil, err
	}
	l, err := link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInet4Connect, Program: o.Filter})
	return &o, l, err
}
