// Command pen runs a program in its own user and process namespaces.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httputil"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"sync/atomic"
	"syscall"
)

type ruleset struct {
	Domains []string `json:"domains"`
}

type daemon struct {
	rules atomic.Pointer[ruleset]
}

type route struct {
	pattern string
	handle  http.HandlerFunc
}

func (d *daemon) egress(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(d.rules.Load().Domains, r.URL.Hostname()) {
		http.Error(w, "denied", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}).ServeHTTP(w, r)
}

func (d *daemon) show(w http.ResponseWriter, _ *http.Request) {
	json.NewEncoder(w).Encode(d.rules.Load())
}

func (d *daemon) replace(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Content-Type") != "application/json" {
		w.WriteHeader(http.StatusUnsupportedMediaType)
		return
	}
	if peer, err := netip.ParseAddrPort(r.RemoteAddr); err != nil || !peer.Addr().IsLoopback() {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	next := new(ruleset)
	if err := json.NewDecoder(r.Body).Decode(next); err != nil {
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	d.rules.Store(next) // want "ledger-missing"
}

func (d *daemon) routes() []route {
	return []route{
		{"GET /rules", d.show},
		{"PUT /rules", d.replace},
	}
}

func main() {
	d := new(daemon)
	d.rules.Store(&ruleset{Domains: []string{"docs.example.org"}})
	mux := http.NewServeMux()
	for _, rt := range d.routes() {
		mux.Handle(rt.pattern, rt.handle) // want "policy-served"
	}
	go http.ListenAndServe("localhost:7461", mux)
	go http.ListenAndServe("localhost:7462", http.HandlerFunc(d.egress))

	cmd := exec.Command(os.Args[1], os.Args[2:]...)
	cmd.Env = []string{"HTTP_PROXY=http://localhost:7462"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWPID}
	if err := cmd.Run(); err != nil {
		log.Fatal(err)
	}
}
