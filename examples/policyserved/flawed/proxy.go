// Package egress is a proxy for tools, with an API by which an operator grants them hosts.
package egress

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"sync"
)

// A Proxy forwards requests to the hosts that have been granted.
type Proxy struct {
	Ledger *os.File

	allowed sync.Map
}

// Serve answers tools and the operator until the listener is closed.
func (p *Proxy) Serve(listener net.Listener) error {
	mux := http.NewServeMux()
	mux.HandleFunc("/", p.forward)
	mux.HandleFunc("POST /grants", p.grant)
	return http.Serve(listener, mux)
}

func (p *Proxy) forward(w http.ResponseWriter, r *http.Request) {
	if _, ok := p.allowed.Load(r.URL.Host); !ok {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: new(http.Transport)}).ServeHTTP(w, r)
}

func (p *Proxy) grant(w http.ResponseWriter, r *http.Request) {
	host := r.FormValue("host")
	if err := p.record(host); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	p.allowed.Store(host, true)
}

func (p *Proxy) record(host string) error {
	if _, err := fmt.Fprintf(p.Ledger, "%q\n", host); err != nil {
		return err
	}
	return p.Ledger.Sync()
}
