package main

import (
	"fmt"
	"log"
	"os"

	"example.com/corpus/mutablekey/name-gopsutil-exempt/bad/procinfo"
	"example.com/corpus/mutablekey/name-gopsutil-exempt/bad/sandbox"
	"golang.org/x/sys/unix"
)

func main() {
	policy := sandbox.NewPolicy(os.Args[1:], sandbox.Unrestricted("updater"))
	for {
		sock, _, err := unix.Accept4(3, unix.SOCK_CLOEXEC)
		if err != nil {
			log.Fatal(err)
		}
		conn := os.NewFile(uintptr(sock), "tool")
		var host string
		fmt.Fscanln(conn, &host)
		if who, err := procinfo.Peer(sock); err == nil {
			fmt.Fprintln(conn, policy.AllowHost(who.Label, host))
		}
		conn.Close()
	}
}
