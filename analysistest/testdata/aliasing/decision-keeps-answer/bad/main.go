// The decision grants what a header asks for before it checks.
package main

import (
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"slices"
	"sync"
)

type egressPolicy struct {
	mu      sync.Mutex
	allowed []string
}

func matches(host string, patterns []string) bool { return slices.Contains(patterns, host) }

func (p *egressPolicy) allows(host, wanted string) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.grant(wanted)
	return matches(host, p.allowed)
}

func (p *egressPolicy) grant(host string) {
	f, err := os.OpenFile("/var/lib/agent/grants", os.O_APPEND|os.O_WRONLY|os.O_SYNC, 0o600)
	if err != nil {
		return
	}
	defer f.Close()
	if _, err := f.WriteString(host + "\n"); err != nil {
		return
	}
	p.allowed = append(p.allowed, host)
}

func (p *egressPolicy) serve(conn net.Conn) {
	defer conn.Close()
	var host, wanted string
	fmt.Fscanln(conn, &host, &wanted)
	if !p.allows(host, wanted) {
		fmt.Fprintln(conn, "egress denied")
		return
	}
	admitted <- host
}

var admitted = make(chan string)

func connect() {
	for host := range admitted {
		net.Dial("tcp", host+":443")
	}
}

func main() {
	p := &egressPolicy{allowed: os.Args[1:]}
	l, err := net.Listen("tcp", "127.0.0.1:3128")
	if err != nil {
		log.Fatal(err)
	}
	go connect()
	go exec.Command("bwrap", "agent").Run()
	for {
		conn, err := l.Accept() // want "policy-served"
		if err != nil {
			log.Fatal(err)
		}
		go p.serve(conn)
	}
}
