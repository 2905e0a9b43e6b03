package egress

import (
	"errors"
	"net"
	"slices"
)

type Guard struct{ rules map[int][]string }

func (g *Guard) Dial(c net.Conn, host string) (net.Conn, error) {
	if !slices.Contains(g.rules[owner(c)], host) { // want "key-pid"
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}

type peer interface{ PID() (int, bool) }

func owner(c net.Conn) int {
	n, _ := c.(peer).PID()
	return n
}
