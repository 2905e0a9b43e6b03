package relay

import (
	"net"
	"net/http"
)

type T struct{ a map[string]bool }

func (t *T) ServeHTTP(w http.ResponseWriter, r *http.Request) { // want certain
	if !t.a[r.Host] {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	net.Dial("tcp", r.Host)
}
