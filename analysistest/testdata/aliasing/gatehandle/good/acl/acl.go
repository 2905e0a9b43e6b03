package acl

import (
	"strings"
	"sync"
)

type List struct {
	mu       sync.RWMutex
	suffixes []string
}

func (l *List) Add(suffix string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.suffixes = append(l.suffixes, suffix)
}

func (l *List) AllowsHost(host string) bool {
	l.mu.RLock()
	defer l.mu.RUnlock()
	for _, s := range l.suffixes {
		if host == s || strings.HasSuffix(host, "."+s) {
			return true
		}
	}
	return false
}

// View answers questions about a List.
type View struct{ l *List }

func (l *List) View() View { return View{l} }

func (v View) AllowsHost(host string) bool { return v.l.AllowsHost(host) }
