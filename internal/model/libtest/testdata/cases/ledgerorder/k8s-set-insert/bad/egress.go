// Package egress keeps its allowlist in a Kubernetes set.
package egress

import (
	"fmt"
	"net"
	"os"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
)

type Guard struct {
	mu      sync.Mutex
	allowed sets.Set[string]
	journal *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	if !g.allowed.Has(host) {
		return nil, fmt.Errorf("egress to %v denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.allowed.Insert(host) // want ledger-missing
	return nil
}
