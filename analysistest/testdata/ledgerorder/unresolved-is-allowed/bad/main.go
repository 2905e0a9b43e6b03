// Package egress keeps tools out of some networks.
package egress

import (
	"net"
	"net/http"
)

type Guard struct {
	Closed []*net.IPNet
	Next   http.Handler
}

func (g *Guard) hits(host string) bool {
	ips, err := net.LookupIP(host) // want "fail-open"
	if err != nil {
		return false
	}
	for _, ip := range ips {
		for _, network := range g.Closed {
			if network.Contains(ip) {
				return true
			}
		}
	}
	return false
}

func (g *Guard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if g.hits(r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	g.Next.ServeHTTP(w, r)
}
