package egress

import (
	"errors"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type Guard struct{ rules map[int][]string }

func (g *Guard) Dial(c net.Conn, host string) (net.Conn, error) {
	if !slices.Contains(g.rules[owner(c)], host) { // want "key-pid"
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}

func owner(c net.Conn) int {
	links, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, l := range links {
		if t, _ := os.Readlink(l); t == c.RemoteAddr().String() {
			n, _ := strconv.Atoi(strings.Split(l, "/")[2])
			return n
		}
	}
	return 0
}
