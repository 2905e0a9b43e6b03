// Package egressprompt asks the desktop user about unknown destinations.
package egressprompt

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

type Answer string

const (
	Allow Answer = "allow"
	Deny  Answer = "deny"
)

type question struct {
	asker int32
	hour  int64
	host  string
}

type Gate struct {
	Standing map[string]Answer
	Ask      func(host string) Answer

	mu      sync.Mutex
	answers map[question]Answer
}

// Decide rules on a connection to host requested over the control socket.
func (g *Gate) Decide(control int, host string) Answer {
	if a, ok := g.Standing[host]; ok {
		return a
	}
	peer, err := unix.GetsockoptUcred(control, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return Deny
	}
	q := question{asker: peer.Pid, hour: time.Now().Truncate(time.Hour).Unix(), host: host}

	g.mu.Lock()
	defer g.mu.Unlock()
	if a, ok := g.answers[q]; ok { // want "key-pid"
		return a
	}
	if g.answers == nil {
		g.answers = make(map[question]Answer)
	}
	a := g.Ask(host)
	g.answers[q] = a // want "ledger-missing"
	return a
}
