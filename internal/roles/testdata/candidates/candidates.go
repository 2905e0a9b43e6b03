// Package candidates gives the level of each function that tests a destination against a table.
// Apart from the one sign of confinement, no name says what anything is.
package candidates

import (
	"errors"
	"log"
	"net"
	"net/http"
	"net/netip"
	"slices"
)

type Tool interface{ Run() }

type T struct {
	a map[string]bool
	b map[string]net.Conn
	c map[string]string
	d []netip.Prefix
	e []string
	f []netip.Prefix
	g []netip.Addr
}

func (t *T) Withholds(x string) (net.Conn, error) { // want certain
	if !t.a[x] {
		return nil, errors.New("no")
	}
	return net.Dial("tcp", x)
}

// A hit spares the dial but refuses nothing, so this is not even a candidate.
func (t *T) Pools(x string) (net.Conn, error) {
	if conn, ok := t.b[x]; ok {
		delete(t.b, x)
		return conn, nil
	}
	return net.Dial("tcp", x)
}

func (t *T) Routes(r *http.Request) (net.Conn, error) { // want rejected
	to, ok := t.c[r.Host]
	if !ok {
		return nil, errors.New("no")
	}
	return net.Dial("tcp", to)
}

func (t *T) AsksWhoCalls(w http.ResponseWriter, r *http.Request) { // want rejected
	from := netip.MustParseAddrPort(r.RemoteAddr).Addr()
	if !slices.ContainsFunc(t.d, func(p netip.Prefix) bool { return p.Contains(from) }) {
		w.WriteHeader(http.StatusForbidden)
	}
}

func (t *T) Replies(w http.ResponseWriter, r *http.Request) { // want certain
	if !slices.Contains(t.e, r.Host) {
		w.WriteHeader(http.StatusForbidden)
	}
}

func (t *T) Dialer() *net.Dialer { return &net.Dialer{Control: t.control} }

func (t *T) isQuiet(x netip.Addr) bool { return slices.Contains(t.g, x) } // want rejected

func (t *T) Logs(x netip.Addr) {
	if !t.isQuiet(x) {
		log.Print(x)
	}
}
