// Package egress takes grants over gin.
package egress

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"

	"github.com/gin-gonic/gin"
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

func (g *Guard) add(c *gin.Context) {
	var body struct{ Host string }
	if err := c.ShouldBindJSON(&body); err != nil {
		return
	}
	host := body.Host
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed[host] = true // want ledger-late
	if err := g.record(host); err != nil {
		c.AbortWithError(http.StatusInternalServerError, err)
		return
	}

}

func (g *Guard) record(host string) error {
	if _, err := fmt.Fprintln(g.journal, host); err != nil {
		return err
	}
	return g.journal.Sync()
}

func (g *Guard) Mount(r *gin.Engine) { r.POST("/hosts", g.add) }
