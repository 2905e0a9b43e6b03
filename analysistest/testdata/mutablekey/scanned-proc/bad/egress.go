// Package egress finds the owner of a socket by scanning /proc.
package egress

import (
	"os"
	"slices"
	"strconv"
	"syscall"
)

type Guard struct{ hosts map[int][]string }

func owner(socket string) (n, user int) {
	entries, _ := os.ReadDir("/proc")
	for _, entry := range entries {
		link, _ := os.Readlink("/proc/" + entry.Name() + "/fd/3")
		if info, err := entry.Info(); err == nil && link == socket {
			n, _ = strconv.Atoi(entry.Name())
			return n, int(info.Sys().(*syscall.Stat_t).Uid)
		}
	}
	return 0, 0
}

func (g *Guard) AllowHost(socket, host string) bool {
	who, _ := owner(socket)
	return slices.Contains(g.hosts[who], host) // want "key-pid"
}
