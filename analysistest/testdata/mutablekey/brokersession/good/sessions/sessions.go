package sessions

import (
	"net"
	"slices"
	"sync"
)

// Table remembers what each sandbox connection may reach.
type Table struct {
	mu    sync.Mutex
	hosts map[*net.UnixConn][]string
}

func New() *Table {
	return &Table{hosts: map[*net.UnixConn][]string{}}
}

func (t *Table) Open(c *net.UnixConn, hosts []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hosts[c] = hosts
}

func (t *Table) Drop(c *net.UnixConn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.hosts, c)
}

func (t *Table) MayReach(c *net.UnixConn, host string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Contains(t.hosts[c], host)
}
