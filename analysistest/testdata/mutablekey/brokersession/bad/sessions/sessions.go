package sessions

import (
	"net"
	"slices"
	"sync"
)

// Table remembers what each sandbox connection may reach.
type Table struct {
	mu    sync.Mutex
	hosts map[uintptr][]string
}

func New() *Table {
	return &Table{hosts: map[uintptr][]string{}}
}

func handle(c *net.UnixConn) (h uintptr) {
	if raw, err := c.SyscallConn(); err == nil {
		raw.Control(func(v uintptr) { h = v })
	}
	return h
}

func (t *Table) Open(c *net.UnixConn, hosts []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.hosts[handle(c)] = hosts
}

func (t *Table) Drop(c *net.UnixConn) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.hosts, handle(c))
}

func (t *Table) MayReach(c *net.UnixConn, host string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Contains(t.hosts[handle(c)], host) // want "key-fd"
}
