package egress

import (
	"errors"
	"net"
	"slices"

	"github.com/godbus/dbus/v5"
)

var bus *dbus.Conn

type Guard struct{ rules map[int][]string }

func (g *Guard) Dial(c net.Conn, host string) (net.Conn, error) {
	if !slices.Contains(g.rules[owner(c)], host) { // want key-pid
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}

func owner(c net.Conn) int {
	var pid uint32
	bus.BusObject().Call("org.freedesktop.DBus.GetConnectionUnixProcessID", 0, c.RemoteAddr().String()).Store(&pid)
	return int(pid)
}
