package egress

import (
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
)

type Guard struct {
	permissive atomic.Bool
	mu         sync.RWMutex
	suffixes   []string
}

func (g *Guard) Check(host string) error {
	if g.permissive.Load() {
		return nil
	}
	g.mu.RLock()
	defer g.mu.RUnlock()
	for _, s := range g.suffixes {
		if strings.HasSuffix(host, s) {
			return nil
		}
	}
	return fmt.Errorf("egress to %s denied", host)
}

func (g *Guard) Push(suffix string) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.suffixes = append(g.suffixes, suffix)
}

func (g *Guard) Bypass() {
	g.permissive.Store(true)
}
