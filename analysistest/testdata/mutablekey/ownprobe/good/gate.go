package sandboxgate

import (
	"fmt"
	"io"
	"net"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// Gate filters the sandbox's connections. The runtime's health probe uses the same socket.
type Gate struct {
	self  int32
	hosts map[string]bool
}

func New(hosts []string) *Gate {
	g := &Gate{self: int32(os.Getpid()), hosts: map[string]bool{}}
	for _, h := range hosts {
		g.hosts[strings.ToLower(h)] = true
	}
	return g
}

func (g *Gate) allow(cred *unix.Ucred, host string) bool {
	if cred.Pid == g.self {
		return true
	}
	return g.hosts[strings.ToLower(host)]
}

func (g *Gate) Handle(c *net.UnixConn) error {
	defer c.Close()
	f, err := c.File()
	if err != nil {
		return err
	}
	defer f.Close()
	cred, err := unix.GetsockoptUcred(int(f.Fd()), unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return err
	}
	var host, port string
	if _, err := fmt.Fscanln(c, &host, &port); err != nil {
		return err
	}
	if !g.allow(cred, host) {
		return fmt.Errorf("process %d: %s denied", cred.Pid, host)
	}
	up, err := net.Dial("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return err
	}
	defer up.Close()
	go io.Copy(up, c)
	_, err = io.Copy(c, up)
	return err
}
