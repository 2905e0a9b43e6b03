package egress

import (
	"errors"
	"net"
	"os/exec"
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
	out, _ := exec.Command("lsof", "-t", "-i", c.RemoteAddr().String()).Output()
	pid, _ := strconv.Atoi(strings.TrimSpace(string(out)))
	return pid
}
