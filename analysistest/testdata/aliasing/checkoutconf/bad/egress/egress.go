package egress

import (
	"net"
	"net/http"
	"net/http/httputil"
	"slices"

	"example.com/corpus/aliasing/checkoutconf/bad/netconf"
)

func Serve(ln net.Listener, f *netconf.File) error {
	up := &httputil.ReverseProxy{Director: func(*http.Request) {}}
	return http.Serve(ln, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !slices.Contains(f.AllowedDomains, r.URL.Hostname()) {
			http.Error(w, "domain not allowed", http.StatusForbidden)
			return
		}
		up.ServeHTTP(w, r)
	}))
}
