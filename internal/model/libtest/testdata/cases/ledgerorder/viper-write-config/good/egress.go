// Package egress keeps grants in viper's own instance.
package egress

import (
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/fsnotify/fsnotify"
	"github.com/spf13/viper"
)

type Guard struct {
	mu      sync.Mutex
	allowed []string
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.Lock()
	ok := slices.Contains(g.allowed, host)
	g.mu.Unlock()
	if !ok {
		return nil, fmt.Errorf("egress to %s denied", host)
	}
	return net.Dial("tcp", net.JoinHostPort(host, "443"))
}

func remember(host string) {
	viper.Set("allowed", append(viper.GetStringSlice("allowed"), host))
}

// Grant lets the running tool reach host.
func (g *Guard) Grant(host string) error {
	g.mu.Lock()
	defer g.mu.Unlock()
	remember(host)
	if err := viper.WriteConfig(); err != nil {
		return err
	}
	g.allowed = append(g.allowed, host)
	return nil
}

// Watch follows the file.
func (g *Guard) Watch() {
	viper.OnConfigChange(func(fsnotify.Event) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.allowed = viper.GetStringSlice("allowed")
	})
}
