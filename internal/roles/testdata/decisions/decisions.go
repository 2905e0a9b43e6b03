// Package sandbox marks each decision, and each field that holds policy.
package sandbox

import (
	"errors"
	"net"
	"net/http"
	"slices"
)

type Gate struct {
	hosts    map[string]bool // want allows
	suspects []string        // want denies
	learning bool            // want switch
	closed   bool
	backends map[string]net.Conn
	admins   map[string]bool
}

// Neither the function nor the field has a telling name: the refusal shows what they are.
func (g *Gate) open(address string) (net.Conn, error) { // want decision
	if g.closed {
		return nil, net.ErrClosed
	}
	if !g.hosts[address] && !g.learning {
		return nil, errors.New("destination denied")
	}
	return net.Dial("tcp", address)
}

func (g *Gate) screen(w http.ResponseWriter, r *http.Request) { // want decision
	if slices.Contains(g.suspects, r.URL.Hostname()) {
		w.WriteHeader(http.StatusForbidden)
	}
}

// It only relays a verdict.
func (g *Gate) Open(address string) (net.Conn, error) { return g.open(address) }

// It routes.
func (g *Gate) route(host string) (net.Conn, error) {
	if conn, ok := g.backends[host]; ok {
		return conn, nil
	}
	return net.Dial("tcp", host)
}

// It asks who is calling.
func (g *Gate) admin(w http.ResponseWriter, r *http.Request) {
	if !g.admins[r.RemoteAddr] {
		w.WriteHeader(http.StatusForbidden)
	}
}

type LinkBlock struct{ url string }

func newLinkBlock(url string) *LinkBlock { return &LinkBlock{url} }

type Page struct{ shown map[string]bool }

// It makes a block, and blocks nothing.
func (p *Page) render(url string) (blocks []*LinkBlock) {
	if !p.shown[url] {
		blocks = append(blocks, newLinkBlock(url))
	}
	return blocks
}

type Rules struct {
	ports map[int]bool // want allows
}

type Proxy struct {
	current *Rules // want holder
}

func (p *Proxy) AllowPort(port int) bool { return p.current.ports[port] } // want decision
