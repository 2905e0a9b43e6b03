// Command egress is a proxy that publishes a longer list for each grant.
package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"
)

type egress struct {
	mu      sync.Mutex
	allowed atomic.Pointer[[]string]
}

func (e *egress) add(host string) {
	next := append(slices.Clone(*e.allowed.Load()), host)
	e.allowed.Store(&next) // want "swap-race"
}

func (e *egress) grant(w http.ResponseWriter, r *http.Request) {
	e.add(r.FormValue("host")) // want "ledger-missing"
}

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(*e.allowed.Load(), r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	upstream, err := net.Dial("tcp", r.Host)
	if err != nil {
		http.Error(w, "unreachable", http.StatusBadGateway)
		return
	}
	defer upstream.Close()
	r.Write(upstream)
	io.Copy(w, upstream)
}

func main() {
	e := new(egress)
	e.allowed.Store(new([]string))
	go http.ListenAndServe("10.0.0.1:80", http.HandlerFunc(e.grant))
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
