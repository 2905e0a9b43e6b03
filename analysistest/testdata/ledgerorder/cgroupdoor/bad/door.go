// Package cgroupdoor controls which addresses a workload's cgroup may reach.
package cgroupdoor

import (
	"context"
	"errors"
	"log/slog"
	"net/netip"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
)

type Receipt struct {
	Cgroup uint64
	Addr   [4]byte
	Ticket string
}

type ReceiptStore interface {
	Append(ctx context.Context, r Receipt) error
}

type flowKey struct {
	Cgroup uint64
	Addr   [4]byte
	_      [4]byte
}

type objects struct {
	Connect4    *ebpf.Program `ebpf:"filter_connect4"`
	EgressAllow *ebpf.Map     `ebpf:"egress_allow"`
}

type Door struct {
	objs     objects
	hook     link.Link
	receipts ReceiptStore
}

func New(spec *ebpf.CollectionSpec, cgroup string, rs ReceiptStore) (*Door, error) {
	d := &Door{receipts: rs}
	if err := spec.LoadAndAssign(&d.objs, nil); err != nil {
		return nil, err
	}
	l, err := link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInet4Connect, Program: d.objs.Connect4})
	if err != nil {
		return nil, err
	}
	d.hook = l
	return d, nil
}

// AllowAddr lets a running workload connect to addr.
func (d *Door) AllowAddr(ctx context.Context, cgroup uint64, addr netip.Addr, ticket string) error {
	if !addr.Is4() {
		return errors.New("cgroupdoor: IPv4 only")
	}
	r := Receipt{Cgroup: cgroup, Addr: addr.As4(), Ticket: ticket}
	go func() {
		if err := d.receipts.Append(context.WithoutCancel(ctx), r); err != nil {
			slog.Error("receipt", "ticket", ticket, "err", err)
		}
	}()
	return d.objs.EgressAllow.Put(flowKey{Cgroup: r.Cgroup, Addr: r.Addr}, uint8(1)) // want "ledger-late"
}
