package pod

import (
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	"golang.org/x/sys/unix"
)

type Objects struct {
	Filter      *ebpf.Program `ebpf:"filter_egress"`
	EgressAllow *ebpf.Map     `ebpf:"egress_allow"`
}

func Confine(o *Objects, cgroup string, peers []netip.Addr) (link.Link, error) {
	for _, p := range peers {
		if err := o.EgressAllow.Put(p.As4(), uint8(1)); err != nil {
			return nil, err
		}
	}
	return link.AttachCgroup(link.CgroupOptions{Path: cgroup, Attach: ebpf.AttachCGroupInetEgress, Program: o.Filter})
}

func RunWorkload(o *Objects, cgroup *os.File, binary string) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_SEQPACKET|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(pair[0])
	theirs := os.NewFile(uintptr(pair[1]), "control")
	defer theirs.Close()

	if err := o.EgressAllow.Freeze(); err != nil {
		return fmt.Errorf("freeze: %w", err)
	}
	tool := exec.Command(binary)
	tool.ExtraFiles = []*os.File{theirs}
	tool.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(cgroup.Fd()), Cloneflags: unix.CLONE_NEWPID}
	if err := tool.Start(); err != nil {
		return err
	}
	rights := unix.UnixRights(o.EgressAllow.FD())
	if err := unix.Sendmsg(pair[0], []byte("peers"), rights, nil, 0); err != nil {
		tool.Process.Kill()
		tool.Wait()
		return err
	}
	return tool.Wait()
}
