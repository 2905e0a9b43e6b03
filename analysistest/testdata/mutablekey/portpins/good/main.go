package main

import (
	"log"
	"os"
	"os/exec"
	"syscall"

	"example.com/corpus/mutablekey/portpins/good/datapath"
)

const slice = "/sys/fs/cgroup/crawler.slice"

func main() {
	filter, err := datapath.Open("/sys/fs/bpf/crawler", slice)
	if err != nil {
		log.Fatal(err)
	}
	defer filter.Close()
	group, err := os.Open(slice)
	if err != nil {
		log.Fatal(err)
	}
	cmd := exec.Command("/opt/crawler/bin/crawl")
	cmd.SysProcAttr = &syscall.SysProcAttr{UseCgroupFD: true, CgroupFD: int(group.Fd())}
	var st syscall.Stat_t
	if err := syscall.Fstat(int(group.Fd()), &st); err != nil {
		log.Fatal(err)
	}
	if err := filter.Pin(st.Ino, 443); err != nil {
		log.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		log.Fatal(err)
	}
	log.Printf("crawler %d finished: %v", cmd.Process.Pid, cmd.Wait())
}
