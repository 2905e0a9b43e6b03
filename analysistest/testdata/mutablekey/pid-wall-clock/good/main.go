package main

import (
	"fmt"
	"log"
	"net"
	"os"

	"example.com/corpus/mutablekey/pid-wall-clock/good/egress"
	"example.com/corpus/mutablekey/pid-wall-clock/good/peer"
)

func main() {
	l, err := net.ListenUnix("unix", &net.UnixAddr{Name: "/run/agentd/connect.sock"})
	if err != nil {
		log.Fatal(err)
	}
	gate := egress.NewGate(map[uint32][]string{61001: os.Args[1:]})
	for {
		conn, err := l.AcceptUnix()
		if err != nil {
			log.Fatal(err)
		}
		var host string
		fmt.Fscanln(conn, &host)
		if who, err := peer.Of(conn); err == nil {
			fmt.Fprintln(conn, gate.Allow(who.Account, host))
		}
		conn.Close()
	}
}
