// Package egress is a transparent proxy for a sandbox, which parses the head of each request itself.
package egress

import (
	"bufio"
	"errors"
	"io"
	"net"
	"net/textproto"
)

type Proxy struct{ AllowedHosts map[string]bool }

func (p *Proxy) Relay(client net.Conn) error {
	head := textproto.NewReader(bufio.NewReader(client))
	line, err := head.ReadLine()
	if err != nil {
		return err
	}
	header, err := head.ReadMIMEHeader()
	if err != nil {
		return err
	}
	host := header.Get("Host")
	if !p.AllowedHosts[host] {
		return errors.New("egress denied")
	}
	upstream, err := net.Dial("tcp", net.JoinHostPort(host, "80"))
	if err != nil {
		return err
	}
	defer upstream.Close()
	io.WriteString(upstream, line)
	_, err = io.Copy(client, upstream)
	return err
}
