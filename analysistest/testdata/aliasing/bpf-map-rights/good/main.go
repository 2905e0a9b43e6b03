package main

import (
	"log"
	"net/netip"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/aliasing/bpf-map-rights/good/cgfilter"
	"example.com/corpus/aliasing/bpf-map-rights/good/handshake"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func main() {
	group, err := os.Open("/sys/fs/cgroup/sandbox")
	check(err)
	defer group.Close()
	filter, err := cgfilter.Attach("/usr/lib/sandbox/egress.o", group.Name(), netip.MustParseAddr("192.0.2.10"), netip.MustParseAddr("192.0.2.11"))
	check(err)
	defer filter.Close()

	ours, theirs, err := handshake.Pair()
	check(err)
	workload := exec.Command(os.Args[1], os.Args[2:]...)
	workload.ExtraFiles = []*os.File{theirs}
	workload.SysProcAttr = &syscall.SysProcAttr{
		UseCgroupFD: true,
		CgroupFD:    int(group.Fd()),
		Credential:  &syscall.Credential{Uid: 65534, Gid: 65534},
	}
	check(workload.Start())
	theirs.Close()
	check(handshake.Greet(ours, filter.PeersFD()))
	check(workload.Wait())
}
