// Package egress takes grants over a websocket.
package egress

import (
	"fmt"
	"io"
	"net"
	"os"
	"sync"

	"github.com/gorilla/websocket"
)

type Guard struct {
	mu      sync.RWMutex
	allowed map[string]bool
	journal *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.RLock()
	ok := g.allowed[host]
	g.mu.RUnlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func (g *Guard) add(msg []byte) {
	host := string(msg)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true // want ledger-late
	if err := g.record(host); err != nil {
		return
	}

}

func (g *Guard) record(host string) error {
	if _, err := fmt.Fprintln(g.journal, host); err != nil {
		return err
	}
	return g.journal.Sync()
}

func (g *Guard) pump(c *websocket.Conn) {
	for {
		_, r, err := c.NextReader()
		if err != nil {
			return
		}
		msg, _ := io.ReadAll(r)
		g.add(msg)
	}
}

func (g *Guard) Start(c *websocket.Conn) { go g.pump(c) }
