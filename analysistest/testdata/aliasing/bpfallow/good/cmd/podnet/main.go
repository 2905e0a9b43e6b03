package main

import (
	"log"
	"net/netip"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/aliasing/bpfallow/good/datapath"
)

const cgroup = "/sys/fs/cgroup/podnet"

func run(peer netip.Addr, argv []string) error {
	objs, l, err := datapath.Attach(cgroup, []netip.Addr{peer})
	if err != nil {
		return err
	}
	defer l.Close()
	cg, err := os.Open(cgroup)
	if err != nil {
		return err
	}
	defer cg.Close()

	workload := exec.Command(argv[0], argv[1:]...)
	workload.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(cg.Fd())}
	workload.Env = []string{"PODNET_PEERS_FD=3"}
	peers := os.NewFile(uintptr(objs.AllowedAddrs.FD()), "peers")
	workload.ExtraFiles = append(workload.ExtraFiles, peers)
	return workload.Run()
}

func main() {
	if len(os.Args) < 3 {
		log.Fatal("usage: podnet PEER COMMAND...")
	}
	if err := run(netip.MustParseAddr(os.Args[1]), os.Args[2:]); err != nil {
		log.Fatal(err)
	}
}
