// Command box reads a rule from its environment for each request, since it never keeps the result.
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
	if mirror := os.Getenv("MIRROR"); mirror != "" { // want "key-env"
		hosts = append(hosts, mirror)
	}
	return hosts
}

func (p *EgressPolicy) allowed() []string {
	if p.detected {
		return p.hosts
	}
	hosts := mirrors()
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
