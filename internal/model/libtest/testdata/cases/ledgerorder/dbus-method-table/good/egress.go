// Package egress takes changes over D-Bus.
package egress

import (
	"fmt"
	"net"
	"sync"

	"github.com/godbus/dbus/v5"
)

type Guard struct {
	mu      sync.Mutex
	allowed map[string]bool
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.Lock()
	ok := g.allowed[host]
	g.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (g *Guard) put(host string) *dbus.Error {
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.allowed, host)
	return nil
}

func (g *Guard) Mount(bus *dbus.Conn) error {
	return bus.ExportMethodTable(map[string]any{"Put": g.put}, "/egress", "org.example.Egress")
}
