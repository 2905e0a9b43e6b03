// Package egress takes changes over echo.
package egress

import (
	"fmt"
	"net"
	"sync"

	"github.com/labstack/echo/v4"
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

func (g *Guard) put(c echo.Context) error {
	host := c.Param("host")
	g.mu.Lock()
	defer g.mu.Unlock()
	delete(g.allowed, host)
	return nil
}

func (g *Guard) Mount(e *echo.Echo) { e.PUT("/hosts/:host", g.put) }
