package egress

import (
	"fmt"
	"strings"
	"sync"
)

type Engine struct {
	mu       sync.RWMutex
	bypass   bool
	suffixes []string
}

func (e *Engine) Check(host string) error {
	e.mu.RLock()
	defer e.mu.RUnlock()
	if e.bypass {
		return nil
	}
	for _, s := range e.suffixes {
		if host == s || strings.HasSuffix(host, "."+s) {
			return nil
		}
	}
	return fmt.Errorf("%s: destination refused", host)
}

func (e *Engine) AddSuffix(s string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.suffixes = append(e.suffixes, s)
}

func (e *Engine) SetBypass(on bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.bypass = on
}
