// Package sandbox has one decision, and callers that make different uses of it.
package sandbox

import (
	"errors"
	"log"
	"net"
	"net/http"
	"sync"
)

type Rules struct{ hosts map[string]bool }

func (r *Rules) allows(host string) bool { return r.hosts[host] } // want it holds host against r.hosts

type Gate struct {
	mu    sync.Mutex
	rules *Rules
}

func (g *Gate) ask(host string) bool { // want it hands on the verdict of Rules.allows
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.rules.allows(host)
}

func (g *Gate) dial(host string) (net.Conn, error) { // want it turns requests down on the verdict of Rules.allows
	if !g.ask(host) {
		return nil, errors.New("no")
	}
	return net.Dial("tcp", host)
}

func (g *Gate) ServeHTTP(w http.ResponseWriter, r *http.Request) { // want it turns requests down on the verdict of Rules.allows
	if !g.rules.allows(r.Host) {
		w.WriteHeader(http.StatusForbidden)
	}
}

// The request is settled by then.
func (g *Gate) Tunnel(w http.ResponseWriter, r *http.Request) {
	if _, err := g.dial(r.Host); err != nil {
		w.WriteHeader(http.StatusForbidden)
	}
}

// Nobody enforces what this returns.
func (g *Gate) isQuiet(host string) bool { return g.rules.allows(host) }

func (g *Gate) Log(r *http.Request) {
	if !g.isQuiet(r.Host) {
		log.Print(r.Host)
	}
}
