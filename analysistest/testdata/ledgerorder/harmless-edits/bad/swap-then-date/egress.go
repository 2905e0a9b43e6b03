package main

import (
	"errors"
	"net"
	"net/http"
	"os/exec"
	"strings"
	"sync/atomic"
)

type HostSet struct{ allowed map[string]bool }

func (s *HostSet) has(host string) bool { return s.allowed[host] }

type EgressProxy struct{ current atomic.Pointer[HostSet] }

func (p *EgressProxy) dial(host string) (net.Conn, error) {
	if !p.current.Load().has(host) {
		return nil, errors.New("denied")
	}
	return net.Dial("tcp", host+":443")
}

func (p *EgressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) { p.dial(r.Host) }

func (p *EgressProxy) update(w http.ResponseWriter, r *http.Request) {
	next := &HostSet{allowed: map[string]bool{}}
	for _, h := range strings.Split(r.FormValue("hosts"), ",") {
		next.allowed[h] = true
	}
	p.current.Store(next) // want "ledger-missing"
	exec.Command("date").Run()
}

func main() {
	p := &EgressProxy{}
	p.current.Store(&HostSet{})
	http.HandleFunc("/update", p.update) // want "policy-served"
	http.Handle("/", p)
	http.ListenAndServe(":0", nil)
}
