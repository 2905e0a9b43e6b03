// Package cgfilter manages the connect filter of the agents' cgroup.
package cgfilter

import (
	"fmt"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	"github.com/prometheus/procfs"
)

type objects struct {
	Connect      *ebpf.Program `ebpf:"restrict_connect"`
	AllowedTasks *ebpf.Map     `ebpf:"egress_allowed_tasks"`
}

type Filter struct {
	objs objects
	link link.Link
}

func Load(object, cgroup string) (*Filter, error) {
	spec, err := ebpf.LoadCollectionSpec(object)
	if err != nil {
		return nil, err
	}
	f := new(Filter)
	if err := spec.LoadAndAssign(&f.objs, nil); err != nil {
		return nil, err
	}
	f.link, err = link.AttachCgroup(link.CgroupOptions{
		Path:    cgroup,
		Attach:  ebpf.AttachCGroupInet4Connect,
		Program: f.objs.Connect,
	})
	return f, err
}

// Admit lets the agent p connect to port.
func (f *Filter) Admit(p procfs.Proc, port uint16) error {
	short, err := p.Comm()
	if err != nil {
		return fmt.Errorf("admit: %w", err)
	}
	var key [16]byte
	copy(key[:15], short)
	return f.objs.AllowedTasks.Put(key, port) // want "key-name"
}
