// Command gate puts in force a policy with no rules, which allows nothing.
package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
	"sync/atomic"
)

type rules struct{ allowed []string }

type egress struct{ rules atomic.Pointer[rules] }

func (e *egress) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(e.rules.Load().allowed, r.Host) {
		http.Error(w, "refused", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func (e *egress) reset(http.ResponseWriter, *http.Request) {
	e.rules.Store(&rules{})
}

func main() {
	e := new(egress)
	e.rules.Store(&rules{os.Args[1:]})
	l, _ := net.Listen("unix", "/run/gate.sock")
	go http.Serve(l, http.HandlerFunc(e.reset))
	log.Fatal(http.ListenAndServe("127.0.0.1:3128", e))
}
