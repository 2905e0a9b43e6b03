// Command egress is a proxy that reads the requests within a tunnel.
package main

import (
	"bufio"
	"log"
	"net/http"
	"os"
	"slices"
)

type egress struct{ allowed []string }

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(e.allowed, r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	conn, _, _ := w.(http.Hijacker).Hijack()
	inner, err := http.ReadRequest(bufio.NewReader(conn))
	if err != nil {
		return
	}
	inner.URL.Scheme, inner.URL.Host = "https", r.URL.Host
	if resp, err := http.DefaultTransport.RoundTrip(inner); err == nil {
		resp.Write(conn)
	}
}

func main() {
	e := &egress{os.Args[1:]}
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
