package sandbox

import (
	"net/http"
	"os"
	"slices"
	"strings"
)

// Lazy loads its rules on first use, before which nothing is judged by them.
type Lazy struct {
	loaded  bool
	allowed []string
}

func (l *Lazy) AllowHost(host string) bool { return slices.Contains(l.allowed, host) }

func (l *Lazy) load(http.ResponseWriter, *http.Request) {
	if l.loaded {
		return
	}
	text, _ := os.ReadFile("hosts")
	l.loaded, l.allowed = true, strings.Fields(string(text))
}

// Reloaded clears its latch, and so loads again.
type Reloaded struct {
	loaded  bool
	allowed []string
}

func (l *Reloaded) AllowHost(host string) bool { return slices.Contains(l.allowed, host) }

func (l *Reloaded) load() {
	if l.loaded {
		return
	}
	text, _ := os.ReadFile("hosts")
	l.loaded, l.allowed = true, strings.Fields(string(text)) // want replaces Reloaded.allowed
}

func (l *Reloaded) reload(http.ResponseWriter, *http.Request) {
	l.loaded = false
	l.load()
}
