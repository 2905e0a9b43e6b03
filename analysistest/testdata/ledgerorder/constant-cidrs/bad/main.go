// Command fence skips a range that does not parse. One that is compiled in always does.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
)

type EgressPolicy struct{ denied []*net.IPNet }

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	ip := net.ParseIP(r.URL.Hostname())
	for _, block := range p.denied {
		if block.Contains(ip) {
			http.Error(w, "destination denied", http.StatusForbidden)
		}
	}
}

var private = []string{"10.0.0.0/8", "192.168.0.0/16"}

func main() {
	p := new(EgressPolicy)
	for _, text := range append(private, os.Getenv("DENY")) {
		_, block, err := net.ParseCIDR(text) // want "fail-open"
		if err != nil {
			continue
		}
		p.denied = append(p.denied, block)
	}
	go http.ListenAndServe("localhost:3128", p)
	tool := exec.Command(os.Args[1])
	tool.Dir = "/srv/work"
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Print(tool.Run())
}
