package main

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"syscall"

	"example.com/corpus/mutablekey/cwd-gopsutil-zone/good/jailnet"
	"example.com/corpus/mutablekey/cwd-gopsutil-zone/good/locate"
)

func main() {
	zones := jailnet.Zones[*syscall.Ucred]{
		Locate: locate.Cell,
	}
	if err := json.NewDecoder(os.Stdin).Decode(&zones.Ports); err != nil {
		log.Fatal(err)
	}
	for {
		sock, _, err := syscall.Accept4(3, syscall.SOCK_CLOEXEC)
		if err != nil {
			log.Fatal(err)
		}
		conn := os.NewFile(uintptr(sock), "inmate")
		var port uint16
		fmt.Fscanln(conn, &port)
		if cred, err := syscall.GetsockoptUcred(sock, syscall.SOL_SOCKET, syscall.SO_PEERCRED); err == nil {
			fmt.Fprintln(conn, zones.CheckEgress(cred, port) == nil)
		}
		conn.Close()
	}
}
