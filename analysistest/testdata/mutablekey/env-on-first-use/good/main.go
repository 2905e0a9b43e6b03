// Command box reads a rule from its environment on first use, and keeps it.
package main

import (
	"net/http"
	"os"
	"os/exec"
	"slices"
)

type EgressPolicy struct {
	hosts    []string
	detected bool
}

func mirrors() (hosts []string) {
	if mirror := os.Getenv("MIRROR"); mirror != "" {
		hosts = append(hosts, mirror)
	}
	return hosts
}

func (p *EgressPolicy) allowed() []string {
	if p.detected {
		return p.hosts
	}
	hosts := mirrors()
	p.hosts, p.detected = hosts, true
	return hosts
}

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.allowed(), r.URL.Hostname()) {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	http.DefaultTransport.RoundTrip(r)
}

func main() {
	go http.ListenAndServe("localhost:3128", new(EgressPolicy))
	exec.Command("bwrap", os.Args[1:]...).Run()
}
