// Package sandboxproxy relays a sandbox's requests, and explains its refusals.
package sandboxproxy

import (
	"net"
	"net/http"
	"net/http/httputil"

	"example.com/corpus/mutablekey/early-answer-and-hook/good/guard"
)

// Proxy is an HTTP proxy.
type Proxy struct {
	ranges *guard.Ranges
	relay  *httputil.ReverseProxy
}

// New returns a proxy that never connects into the ranges.
func New(ranges *guard.Ranges) *Proxy {
	dialer := &net.Dialer{ControlContext: ranges.BeforeConnect}
	return &Proxy{ranges: ranges, relay: &httputil.ReverseProxy{
		Rewrite:   func(*httputil.ProxyRequest) {},
		Transport: &http.Transport{DialContext: dialer.DialContext},
	}}
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A refusal here reads better than a failed connection.
	addrs, _ := net.DefaultResolver.LookupNetIP(r.Context(), "ip", r.URL.Hostname())
	for _, a := range addrs {
		if err := p.ranges.Check(a); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
	}
	p.relay.ServeHTTP(w, r)
}
