package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
	"golang.org/x/sys/unix"
)

const slice = "/sys/fs/cgroup/agents/task"

type portRange struct{ Low, High uint16 }

func confine(argv []string, ports portRange) error {
	coll, err := ebpf.LoadCollection("connect_filter.o")
	if err != nil {
		return err
	}
	defer coll.Close()
	hook, err := link.AttachCgroup(link.CgroupOptions{
		Path:    slice,
		Attach:  ebpf.AttachCGroupInet4Connect,
		Program: coll.Programs["restrict_connect"],
	})
	if err != nil {
		return err
	}
	defer hook.Close()
	dir, err := os.Open(slice)
	if err != nil {
		return err
	}
	defer dir.Close()

	allowedPorts := coll.Maps["allowed_ports"]
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(dir.Fd())}
	var st unix.Stat_t
	if err := unix.Fstat(int(dir.Fd()), &st); err != nil {
		return err
	}
	if err := allowedPorts.Update(st.Ino, ports, ebpf.UpdateAny); err != nil {
		return err
	}
	if err := cmd.Start(); err != nil {
		return err
	}
	log.Printf("started %d", cmd.Process.Pid)
	return cmd.Wait()
}

func main() {
	if len(os.Args) < 2 {
		log.Fatal("usage: confine command...")
	}
	if err := confine(os.Args[1:], portRange{443, 443}); err != nil {
		log.Fatal(err)
	}
}
