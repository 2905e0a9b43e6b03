package egress

import (
	"errors"
	"net"
	"net/http"
)

type Policy struct{ allowed map[string]bool }

func (p *Policy) Dial(host string) (net.Conn, error) {
	if !p.allowed[host] {
		return nil, errors.New("egress denied")
	}
	return net.Dial("tcp", host+":443")
}

func Serve(addr string) error {
	p := &Policy{allowed: map[string]bool{}}
	return http.ListenAndServe(addr, http.HandlerFunc(p.handle))
}

func (p *Policy) handle(w http.ResponseWriter, r *http.Request) {
	host := r.FormValue("host")
	set[string](p.allowed).add(host) // want "ledger-missing"
}

type set[K comparable] map[K]bool

func (s set[K]) add(k K) { s[k] = true }
