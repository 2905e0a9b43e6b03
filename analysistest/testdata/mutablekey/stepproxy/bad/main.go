package main

import (
	"log"
	"net"
	"net/http"
	"net/http/httputil"

	"example.com/corpus/mutablekey/stepproxy/bad/internal/roster"
)

type egressProxy struct {
	steps *roster.Roster
	next  http.Handler
}

func (p egressProxy) ServeHTTP(w http.ResponseWriter, req *http.Request) {
	step := p.steps.Find(req.Header.Get("X-Step-Pid"))
	if !step.Domains[req.URL.Hostname()] {
		http.Error(w, "destination not allowed", http.StatusForbidden)
		return
	}
	p.next.ServeHTTP(w, req)
}

func main() {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	steps := new(roster.Roster)
	go http.Serve(l, egressProxy{steps, &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}})
	for _, s := range []roster.Step{
		{Command: "make deps", Domains: map[string]bool{"mirror.example": true}},
		{Command: "make test"},
	} {
		if err := steps.Launch(s, "http://"+l.Addr().String()); err != nil {
			log.Fatal(err)
		}
	}
}
