// Package lease remembers what each client of the relay may reach.
package lease

import (
	"net"
	"slices"
	"sync"
)

type Book struct {
	mu    sync.RWMutex
	hosts map[*net.UnixConn][]string
}

func NewBook() *Book {
	return &Book{hosts: map[*net.UnixConn][]string{}}
}

// Open starts a lease; the result ends it.
func (b *Book) Open(c *net.UnixConn, hosts []string) func() {
	b.mu.Lock()
	defer b.mu.Unlock()
	k := c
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
	return slices.Contains(b.hosts[c], host)
}
