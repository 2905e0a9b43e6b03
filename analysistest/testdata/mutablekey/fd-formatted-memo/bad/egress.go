// Package egress evaluates the host patterns of sandboxed sessions.
package egress

import (
	"fmt"
	"os"
	"path"
	"sync"
)

type Verdict string

const (
	Allow Verdict = "allow"
	Deny  Verdict = "deny"
)

// Session is one sandboxed process and the socket on which it sends requests.
type Session struct {
	Socket   *os.File
	Patterns []string
}

type Evaluator interface {
	Evaluate(s *Session, host string) Verdict
}

type globs struct{}

func (globs) Evaluate(s *Session, host string) Verdict {
	for _, pattern := range s.Patterns {
		if ok, _ := path.Match(pattern, host); ok {
			return Allow
		}
	}
	return Deny
}

type memoized struct {
	inner Evaluator
	seen  sync.Map
}

func New() Evaluator { return &memoized{inner: globs{}} }

func memoKey(s *Session, host string) string {
	return fmt.Sprintf("%d|%s", s.Socket.Fd(), host)
}

func (m *memoized) Evaluate(s *Session, host string) Verdict {
	key := memoKey(s, host)
	if v, ok := m.seen.Load(key); ok { // want "key-fd"
		return v.(Verdict)
	}
	v := m.inner.Evaluate(s, host)
	m.seen.Store(key, v)
	return v
}
