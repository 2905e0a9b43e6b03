// Command egress is a proxy that keeps allowed names away from private addresses.
package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"slices"
)

type egress struct{ allowed []string }

func isPrivate(host string) bool {
	ips, err := net.LookupIP(host) // want "fail-open"
	if err != nil {
		return false // unresolved
	}
	for _, ip := range ips {
		if ip.IsPrivate() {
			return true
		}
	}
	return false
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	host := r.URL.Hostname()
	if !slices.Contains(e.allowed, host) || isPrivate(host) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	upstream, err := net.Dial("tcp", r.Host) // want "key-host"
	if err != nil {
		http.Error(w, "unreachable", http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	r.Write(upstream)
	io.Copy(w, upstream)
}

func main() {
	e := &egress{os.Args[1:]}
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
