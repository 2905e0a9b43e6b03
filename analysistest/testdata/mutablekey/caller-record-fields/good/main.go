package main

import (
	"fmt"
	"log"
	"os"

	"example.com/corpus/mutablekey/caller-record-fields/good/caller"
	"example.com/corpus/mutablekey/caller-record-fields/good/egress"
	"golang.org/x/sys/unix"
)

func main() {
	var group unix.Stat_t
	if err := unix.Stat("/sys/fs/cgroup/agents/reviewer", &group); err != nil {
		log.Fatal(err)
	}
	rules := egress.Rules{group.Ino: os.Args[1:]}
	for {
		fd, _, err := unix.Accept4(3, unix.SOCK_CLOEXEC)
		if err != nil {
			log.Fatal(err)
		}
		conn := os.NewFile(uintptr(fd), "agent")
		var host string
		fmt.Fscanln(conn, &host)
		if who, err := caller.Describe(fd); err == nil {
			fmt.Fprintln(conn, rules.Allow(who, host))
		}
		conn.Close()
	}
}
