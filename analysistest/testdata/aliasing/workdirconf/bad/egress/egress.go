package egress

import (
	"net"
	"net/http"
	"net/http/httputil"
)

type Checker interface{ Allows(host string) bool }

// Listen starts a forward proxy and returns its URL.
func Listen(c Checker) (string, error) {
	ln, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	rp := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	go http.Serve(ln, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !c.Allows(r.URL.Hostname()) {
			http.Error(w, "egress denied", http.StatusForbidden)
			return
		}
		rp.ServeHTTP(w, r)
	}))
	return "http://" + ln.Addr().String(), nil
}
