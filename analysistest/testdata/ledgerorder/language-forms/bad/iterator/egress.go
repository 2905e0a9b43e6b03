package egress

import (
	"errors"
	"iter"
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
	for name := range withBare(host) {
		p.allowed[name] = true // want "ledger-missing"
	}
}

func withBare(host string) iter.Seq[string] {
	return func(yield func(string) bool) {
		_ = yield("www."+host) && yield(host)
	}
}
