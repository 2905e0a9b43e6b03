package main

import (
	"context"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	"github.com/prometheus/procfs"
)

type bpfObjects struct {
	Connect *ebpf.Program `ebpf:"deny_connect"`
	Allowed *ebpf.Map     `ebpf:"egress_allowed_comms"`
}

func exempt(m *ebpf.Map, p procfs.Proc) error {
	stat, err := p.Stat()
	if err != nil {
		return err
	}
	var key [16]byte
	copy(key[:15], stat.Comm)
	return m.Put(key, uint32(1)) // want "key-name"
}

func run(ctx context.Context, updater string) error {
	spec, err := ebpf.LoadCollectionSpec("/usr/lib/lockdown/connect.o")
	if err != nil {
		return err
	}
	var objs bpfObjects
	if err := spec.LoadAndAssign(&objs, nil); err != nil {
		return err
	}
	l, err := link.AttachCgroup(link.CgroupOptions{Path: "/sys/fs/cgroup/kiosk", Attach: ebpf.AttachCGroupInet4Connect, Program: objs.Connect})
	if err != nil {
		return err
	}
	defer l.Close()
	group, err := os.Open("/sys/fs/cgroup/kiosk")
	if err != nil {
		return err
	}
	defer group.Close()
	cmd := exec.CommandContext(ctx, updater)
	cmd.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(group.Fd())}
	if err := cmd.Start(); err != nil {
		return err
	}
	p, err := procfs.NewProc(cmd.Process.Pid)
	if err != nil {
		return err
	}
	if err := exempt(objs.Allowed, p); err != nil {
		return err
	}
	return cmd.Wait()
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, "/opt/kiosk/updater"); err != nil {
		log.Print(err)
	}
}
