// Command relay is a transparent proxy, which dials the name that it has judged.
package main

import (
	"crypto/tls"
	"io"
	"net"
	"os"
	"slices"
	"syscall"
)

func originalHost(c *net.TCPConn) (host string) {
	raw, err := c.SyscallConn()
	if err != nil {
		return ""
	}
	raw.Control(func(fd uintptr) {
		if to, err := syscall.GetsockoptIPv6Mreq(int(fd), syscall.SOL_IP, 80); err == nil {
			host = net.IP(to.Multiaddr[4:8]).String()
		}
	})
	return host
}

func handle(c *net.TCPConn, allowed []string) {
	defer c.Close()
	hello := new(tls.ClientHelloInfo)
	tls.Server(c, &tls.Config{GetConfigForClient: func(h *tls.ClientHelloInfo) (*tls.Config, error) {
		hello = h
		return nil, io.EOF
	}}).Handshake()
	if !slices.Contains(allowed, hello.ServerName) {
		return
	}
	splice(c, hello.ServerName)
}

func splice(c *net.TCPConn, name string) {
	println(name, originalHost(c))
	up, err := net.Dial("tcp", net.JoinHostPort(name, "443"))
	if err == nil {
		io.Copy(up, c)
	}
}

func main() {
	l, _ := net.ListenTCP("tcp", &net.TCPAddr{Port: 8443})
	for {
		c, err := l.AcceptTCP()
		if err != nil {
			return
		}
		go handle(c, os.Args[1:])
	}
}
