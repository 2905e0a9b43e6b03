package main

import (
	"encoding/json"
	"fmt"
	"log"
	"net"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

type project struct {
	Checkout string
	Account  uint32
	Egress   []string
}

var projects []project

func reachable(cred *unix.Ucred, host string) bool {
	dir, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", cred.Pid))
	if err != nil {
		return false
	}
	dir = filepath.Clean(dir)
	log.Printf("request for %s from %s", host, dir)
	for _, p := range projects {
		if p.Account == cred.Uid {
			return slices.Contains(p.Egress, host)
		}
	}
	return false
}

func answer(c *net.UnixConn) {
	defer c.Close()
	raw, err := c.SyscallConn()
	if err != nil {
		return
	}
	var cred *unix.Ucred
	raw.Control(func(fd uintptr) {
		cred, _ = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	var host string
	if _, err := fmt.Fscanln(c, &host); err != nil || cred == nil {
		return
	}
	if !reachable(cred, host) {
		fmt.Fprintln(c, "denied")
		return
	}
	addrs, _ := net.LookupHost(host)
	json.NewEncoder(c).Encode(addrs)
}

func main() {
	data, err := os.ReadFile("/etc/devbox/projects.json")
	if err == nil {
		err = json.Unmarshal(data, &projects)
	}
	if err != nil {
		log.Fatal(err)
	}
	ln, err := net.ListenUnix("unix", &net.UnixAddr{Name: "/run/devbox/gate.sock"})
	if err != nil {
		log.Fatal(err)
	}
	for {
		c, err := ln.AcceptUnix()
		if err != nil {
			log.Fatal(err)
		}
		go answer(c)
	}
}
