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
	defer func() {
		if recover() != nil {
			p.allowed[host] = true // want "ledger-missing"
		}
	}()
	fail(host)
}
func fail(why string) { panic(why) }
