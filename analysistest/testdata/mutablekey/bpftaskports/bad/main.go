package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"

	"github.com/cilium/ebpf"
	"github.com/cilium/ebpf/link"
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
	if err := cmd.Start(); err != nil {
		return err
	}
	owner := uint32(cmd.Process.Pid)
	if err := allowedPorts.Update(&owner, ports, ebpf.UpdateAny); err != nil { // want "key-pid"
		cmd.Process.Kill()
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
