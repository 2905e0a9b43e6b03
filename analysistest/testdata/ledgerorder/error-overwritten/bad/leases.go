// Package leases hands out network access to sandboxed workloads.
package leases

import (
	"context"
	"net/netip"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type Lease struct {
	Cgroup uint64
	Dest   netip.Addr
}

type Journal interface {
	Commit(ctx context.Context, l Lease) error
}

type Notifier interface {
	Announce(ctx context.Context, text string) error
}

type Request struct {
	Lease
	Done chan<- error
}

type Objects struct {
	FilterEgress *ebpf.Program `ebpf:"filter_egress"`
	AllowedDests *ebpf.Map     `ebpf:"allowed_dests"`
}

type destKey struct {
	Cgroup uint64
	Addr   [16]byte
}

type Manager struct {
	Objects Objects
	Journal Journal
	Chat    Notifier
}

// Serve attaches the filter and handles requests until the channel is closed.
func (m *Manager) Serve(ctx context.Context, cgroup string, requests <-chan Request) error {
	l, err := link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: m.Objects.FilterEgress})
	if err != nil {
		return err
	}
	defer l.Close()
	for req := range requests {
		req.Done <- m.issue(ctx, req.Lease)
	}
	return nil
}

func (m *Manager) issue(ctx context.Context, l Lease) error {
	err := m.Journal.Commit(ctx, l)
	if m.Chat != nil {
		err = m.Chat.Announce(ctx, "a new lease is being issued")
	}
	if err != nil {
		return err
	}
	key := destKey{Cgroup: l.Cgroup, Addr: l.Dest.As16()}
	return m.Objects.AllowedDests.Update(key, uint8(1), ebpf.UpdateAny) // want "ledger-unchecked"
}
