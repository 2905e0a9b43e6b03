package sockwall

import (
	"errors"
	"fmt"
	"net"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type objects struct {
	Filter         *ebpf.Program `ebpf:"filter_egress"`
	AllowedSockets *ebpf.Map     `ebpf:"allowed_sockets"`
}

// Wall drops a cgroup's packets unless their socket has been admitted.
type Wall struct {
	objs  objects
	hook  link.Link
	hosts map[string]struct{}
}

func Attach(object, cgroup string, hosts []string) (*Wall, error) {
	spec, err := ebpf.LoadCollectionSpec(object)
	if err != nil {
		return nil, err
	}
	w := &Wall{hosts: map[string]struct{}{}}
	for _, h := range hosts {
		w.hosts[h] = struct{}{}
	}
	if err := spec.LoadAndAssign(&w.objs, nil); err != nil {
		return nil, err
	}
	w.hook, err = link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: w.objs.Filter})
	return w, err
}

func (w *Wall) Dial(host string) (net.Conn, error) {
	if _, ok := w.hosts[host]; !ok {
		return nil, fmt.Errorf("%s: blocked", host)
	}
	d := net.Dialer{Control: func(_, _ string, rc syscall.RawConn) error {
		var inner error
		err := rc.Control(func(s uintptr) {
			inner = w.objs.AllowedSockets.Put(uint64(s), uint8(1)) // want "key-fd"
		})
		return errors.Join(err, inner)
	}}
	return d.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (w *Wall) Close() error { return w.hook.Close() }
