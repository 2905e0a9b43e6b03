// Package lease remembers what each client of the relay may reach.
package lease

import (
	"net"
	"slices"
	"sync"
)

type Book struct {
	mu    sync.RWMutex
	hosts map[uintptr][]string
}

func NewBook() *Book {
	return &Book{hosts: map[uintptr][]string{}}
}

func handle(c *net.UnixConn) (h uintptr) {
	if raw, err := c.SyscallConn(); err == nil {
		raw.Control(func(s uintptr) { h = s })
	}
	return h
}

// Open starts a lease; the result ends it.
func (b *Book) Open(c *net.UnixConn, hosts []string) func() {
	b.mu.Lock()
	defer b.mu.Unlock()
	k := handle(c)
	b.hosts[k] = slices.Clone(hosts)
	return func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		delete(b.hosts, k)
	}
}

func (b *Book) Covers(c *net.UnixConn, host string) bool {
	b.mu.RLock()
	defer b.mu.RUnlock()
	return slices.Contains(b.hosts[handle(c)], host) // want "key-fd"
}
