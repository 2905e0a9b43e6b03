// Package egress exports an object on D-Bus.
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

type object struct{ *Guard }

func (g object) Put(host string) *dbus.Error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true // want ledger-missing
	return nil
}

func (g *Guard) Mount(bus *dbus.Conn) error {
	return bus.Export(object{g}, "/egress", "org.example.Egress")
}
