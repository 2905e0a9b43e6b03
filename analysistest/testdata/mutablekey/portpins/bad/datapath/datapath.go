// Package datapath drives the pinned connect4 filter.
package datapath

import (
	"path/filepath"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type entry struct {
	Owner uint64
	Port  uint16
	_     [6]byte
}

type Filter struct {
	egressAllow *ebpf.Map
	hook        link.Link
}

func Open(pins, cgroup string) (*Filter, error) {
	m, err := ebpf.LoadPinnedMap(filepath.Join(pins, "egress_allow"), nil)
	if err != nil {
		return nil, err
	}
	prog, err := ebpf.LoadPinnedProgram(filepath.Join(pins, "filter_connect4"), nil)
	if err != nil {
		return nil, err
	}
	l, err := link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInet4Connect, Program: prog})
	if err != nil {
		return nil, err
	}
	return &Filter{egressAllow: m, hook: l}, nil
}

func (f *Filter) Pin(owner uint64, port uint16) error {
	return f.egressAllow.Update(entry{Owner: owner, Port: port}, uint8(1), ebpf.UpdateAny) // want "key-pid"
}

func (f *Filter) Close() error { return f.hook.Close() }
