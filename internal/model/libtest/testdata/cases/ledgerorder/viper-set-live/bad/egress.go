// Package egress reads its allowlist from viper for each call.
package egress

import (
	"fmt"
	"net"
	"os"
	"slices"
	"sync"

	"github.com/spf13/viper"
)

type Guard struct {
	mu      sync.Mutex
	conf    *viper.Viper
	journal *os.File
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	if !slices.Contains(g.conf.GetStringSlice("allowed_hosts"), host) {
		return nil, fmt.Errorf("egress to %v denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

// Grant widens what the running tool may reach.
func (g *Guard) Grant(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.conf.Set("allowed_hosts", append(g.conf.GetStringSlice("allowed_hosts"), host)) // want ledger-missing
	return nil
}
