package main

import (
	"fmt"
	"log"
	"os"

	"example.com/corpus/mutablekey/env-procfs-tenant/bad/egress"
	"example.com/corpus/mutablekey/env-procfs-tenant/bad/tenancy"
	"golang.org/x/sys/unix"
)

func main() {
	enforcer := &egress.Enforcer{
		Tenants:  tenancy.Directory{},
		Policies: map[string]egress.Policy{"63001": {Hosts: os.Args[1:]}},
	}
	for {
		sock, _, err := unix.Accept4(3, unix.SOCK_CLOEXEC)
		if err != nil {
			log.Fatal(err)
		}
		conn := os.NewFile(uintptr(sock), "tool")
		var host string
		fmt.Fscanln(conn, &host)
		if cred, err := unix.GetsockoptUcred(sock, unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			fmt.Fprintln(conn, enforcer.Allowed(cred, host))
		}
		conn.Close()
	}
}
