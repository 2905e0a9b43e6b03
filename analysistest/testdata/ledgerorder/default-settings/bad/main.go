package egress

import (
	"errors"
	"net"
	"os"
	"slices"
	"strings"
	"sync"
)

const path, defaults = "/etc/agent/hosts", "# One host on each line.\n"

type Guard struct {
	mu    sync.Mutex
	hosts []string
}

func (g *Guard) Dial(host string) (net.Conn, error) {
	g.mu.Lock()
	ok := slices.Contains(g.hosts, host)
	g.mu.Unlock()
	if !ok {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host)
}

func load() ([]string, error) {
	if _, err := os.Stat(path); err != nil {
		if err := os.WriteFile(path, []byte(defaults), 0o600); err != nil {
			return nil, err
		}
	}
	data, err := os.ReadFile(path)
	return strings.Fields(string(data)), err
}

func (g *Guard) Watch(signals <-chan os.Signal) {
	for range signals {
		g.mu.Lock()
		if hosts, err := load(); err == nil {
			g.hosts = hosts // want "ledger-missing"
		}
		g.mu.Unlock()
	}
}
