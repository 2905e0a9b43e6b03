package main

import (
	"log"
	"net/netip"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/mutablekey/pid-bpf-map/good/connfilter"
)

func must[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

func main() {
	group := must(os.Open("/sys/fs/cgroup/tools/current"))
	filter := must(connfilter.Attach(group.Name()))

	cmd := exec.Command(os.Args[2], os.Args[3:]...)
	cmd.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(group.Fd())}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	owner := must(group.Stat()).Sys().(*syscall.Stat_t).Ino
	mirror := must(netip.ParseAddr(os.Args[1]))
	if err := filter.Permit(owner, mirror); err != nil {
		log.Print(err)
	}
	if !filter.Allowed(owner, mirror) {
		log.Printf("%s will be refused", mirror)
	}
	if err := cmd.Wait(); err != nil {
		log.Fatal(err)
	}
}
