// Command runner has one helper for a firewall and a counter. A handler reaches only the one that it passes.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type EgressPolicy struct{ hosts []string }

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.hosts, r.URL.Hostname()) {
		http.Error(w, "destination denied", http.StatusForbidden)
	}
}

type Firewall struct{ err error }

func (f *Firewall) add(host string) {
	f.err = exec.Command("iptables", "-A", "OUTPUT", "-d", host, "-j", "ACCEPT").Run()
}

type Counter struct{ n int }

func (c *Counter) add(string) { c.n++ }

type adder interface{ add(string) }

type job struct{ to adder }

func addTo(j *job, hosts string) {
	first, rest, more := strings.Cut(hosts, ",")
	if j.to.add(first); more {
		addTo(j, rest)
	}
}

func main() {
	p, f, c := new(EgressPolicy), new(Firewall), new(Counter)
	addTo(&job{f}, os.Args[2])
	l, err := net.Listen("unix", "/run/runner.sock")
	if err != nil {
		log.Fatal(err)
	}
	go http.Serve(l, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		addTo(&job{c}, r.FormValue("host"))
	}))
	go http.ListenAndServe("localhost:3128", p)
	tool := exec.Command(os.Args[1])
	tool.Dir = "/srv/work"
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Print(tool.Run())
}
