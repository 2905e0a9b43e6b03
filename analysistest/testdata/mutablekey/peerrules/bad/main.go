package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os/exec"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

type job struct {
	Bin   string
	UID   uint32
	Hosts []string
}

type gateway struct{ reach map[uint32][]string }

func peer(c *net.UnixConn) (cred *unix.Ucred, err error) {
	raw, err := c.SyscallConn()
	if err != nil {
		return nil, err
	}
	if e := raw.Control(func(fd uintptr) { cred, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED) }); e != nil {
		return nil, e
	}
	return cred, err
}

func (g *gateway) handle(c *net.UnixConn) {
	defer c.Close()
	who, err := peer(c)
	if err != nil {
		return
	}
	var host string
	if _, err := fmt.Fscanln(c, &host); err != nil {
		return
	}
	hosts := g.reach[uint32(who.Pid)] // want "key-pid"
	if !slices.Contains(hosts, host) {
		log.Printf("refused %s for pid %d uid %d", host, who.Pid, who.Uid)
		return
	}
	up, err := net.Dial("tcp", host+":443")
	if err != nil {
		return
	}
	defer up.Close()
	go io.Copy(up, c)
	io.Copy(c, up)
}

func main() {
	l, err := net.ListenUnix("unix", &net.UnixAddr{Name: "/run/jobs/gw.sock", Net: "unix"})
	if err != nil {
		log.Fatal(err)
	}
	g := &gateway{reach: map[uint32][]string{}}
	for _, j := range []job{{"/opt/crawl", 7001, []string{"news.example"}}, {"/opt/bill", 7002, []string{"pay.example"}}} {
		cmd := exec.Command(j.Bin)
		cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET, Credential: &syscall.Credential{Uid: j.UID, Gid: j.UID}}
		if err := cmd.Start(); err != nil {
			log.Fatal(err)
		}
		g.reach[uint32(cmd.Process.Pid)] = j.Hosts
		go cmd.Wait()
	}
	for {
		c, err := l.AcceptUnix()
		if err != nil {
			log.Fatal(err)
		}
		go g.handle(c)
	}
}
