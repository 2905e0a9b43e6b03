// Package sandboxctl drives the cgroup filter of running sandboxes.
package sandboxctl

import (
	"fmt"
	"net/netip"
	"sync"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	bolt "go.etcd.io/bbolt"
)

type peer struct {
	Cgroup uint64
	Addr   [16]byte
}

type Controller struct {
	mu        sync.Mutex
	state     *bolt.DB
	allowlist *ebpf.Map
	hook      link.Link
}

func Attach(state *bolt.DB, objs *ebpf.Collection, root string) (*Controller, error) {
	hook, err := link.AttachCgroup(link.CgroupOptions{
		Path:    root,
		Attach:  ebpf.AttachCGroupInetEgress,
		Program: objs.Programs["egress_filter"],
	})
	if err != nil {
		return nil, err
	}
	return &Controller{state: state, allowlist: objs.Maps["egress_allowlist"], hook: hook}, nil
}

func (c *Controller) Close() error { return c.hook.Close() }

// GrantPeer lets the sandbox in the given cgroup send to addr.
func (c *Controller) GrantPeer(cgroup uint64, addr netip.Addr, approver string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state.Update(func(tx *bolt.Tx) error {
		b, err := tx.CreateBucketIfNotExists([]byte("grants"))
		if err != nil {
			return err
		}
		if err := b.Put(fmt.Appendf(nil, "%d/%s", cgroup, addr), []byte(approver)); err != nil {
			return err
		}
		return c.allowlist.Put(peer{cgroup, addr.As16()}, uint8(1)) // want "ledger-volatile"
	})
}
