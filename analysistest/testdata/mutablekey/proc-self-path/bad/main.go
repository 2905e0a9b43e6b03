package sandbox

import (
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

type Guard struct {
	hosts  []string
	exempt map[string]bool
}

func (g *Guard) AllowHost(pid int, address uintptr, host string) bool {
	path := make([]byte, 256)
	unix.PtracePeekData(pid, address, path)
	key := fmt.Sprintf("%d:%s", pid, path)
	return g.exempt[key] || slices.Contains(g.hosts, host) // want "key-pid"
}
