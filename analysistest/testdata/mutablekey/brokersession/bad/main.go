package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"net"
	"strings"

	"example.com/corpus/mutablekey/brokersession/bad/sessions"
)

func serveSandbox(t *sessions.Table, c *net.UnixConn) {
	defer c.Close()
	defer t.Drop(c)
	r := bufio.NewReader(c)
	line, err := r.ReadString('\n')
	if err != nil {
		return
	}
	host := strings.TrimSpace(line)
	if !t.MayReach(c, host) {
		fmt.Fprintln(c, "DENIED")
		return
	}
	up, err := net.Dial("tcp", net.JoinHostPort(host, "443"))
	if err != nil {
		return
	}
	defer up.Close()
	go io.Copy(up, r)
	io.Copy(c, up)
}

func main() {
	t := sessions.New()
	for lane, hosts := range map[string][]string{"build": {"mirror.example"}, "docs": {"wiki.example"}} {
		l, err := net.ListenUnix("unix", &net.UnixAddr{Name: "/run/egress/" + lane, Net: "unix"})
		if err != nil {
			log.Fatal(err)
		}
		go func() {
			for {
				c, err := l.AcceptUnix()
				if err != nil {
					return
				}
				t.Open(c, hosts)
				go serveSandbox(t, c)
			}
		}()
	}
	select {}
}
