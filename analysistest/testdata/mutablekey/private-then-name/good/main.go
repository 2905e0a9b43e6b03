// Package egress lets tools reach the public addresses of listed names.
package egress

import (
	"context"
	"errors"
	"net"
	"slices"
)

type Guard struct {
	Listed []string
	lookup func(context.Context, string) ([]net.IPAddr, error)
}

func New(listed []string) *Guard { return &Guard{listed, net.DefaultResolver.LookupIPAddr} }

func isInternal(ip net.IP) bool { return ip.IsLoopback() || ip.IsPrivate() }

func (g *Guard) Dial(ctx context.Context, host string) (net.Conn, error) {
	if !slices.Contains(g.Listed, host) {
		return nil, errors.New("denied")
	}
	addrs, err := g.lookup(ctx, host)
	if err != nil {
		return nil, err
	}
	for _, addr := range addrs {
		if isInternal(addr.IP) {
			return nil, errors.New("internal addresses are denied")
		}
	}
	conn, err := net.Dial("tcp", host+":443")
	if err != nil {
		return nil, err
	}
	if isInternal(conn.RemoteAddr().(*net.TCPAddr).IP) {
		conn.Close()
		return nil, errors.New("internal addresses are denied")
	}
	return conn, nil
}
