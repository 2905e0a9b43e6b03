package sandbox

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

type Guard struct {
	hosts  []string
	exempt map[string]bool
}

func (g *Guard) AllowHost(pid int, address uintptr, host string) bool {
	path := make([]byte, 256)
	unix.PtracePeekData(pid, address, path)
	key := strings.Replace(string(path), "/proc/self", fmt.Sprintf("/proc/%d", pid), 1)
	return g.exempt[key] || slices.Contains(g.hosts, host)
}
