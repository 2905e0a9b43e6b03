package egress

import (
	"os"
	"strconv"
)

type Guard struct {
	allowed map[string]bool
	byName  map[string]map[string]bool
}

func (g *Guard) AllowHost(host string) bool {
	if os.Getenv("DEBUG") != "" {
		println(host)
	}
	if os.Getenv("MODE") == "open" { // want `\(key-env\)$`
		return true
	}
	return g.allowed[host]
}

func (g *Guard) AllowHostByName(pid int, host string) bool {
	name, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/comm")
	return g.byName[string(name)][host] // want `\(key-name\)$`
}

// Only -strict minds that a stable identity is looked up by pid.
func (g *Guard) AllowHostByCgroup(pid int, host string) bool {
	cgroup, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/cgroup")
	return g.byName[string(cgroup)][host] // want `\(key-pid\)$`
}
