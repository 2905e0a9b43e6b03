// A rule that may deny is left out for a part that no decision reads.
package main

import (
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
)

type rule struct {
	network *net.IPNet
	port    int // for the kernel
	allow   bool
}

type EgressPolicy struct{ rules []rule }

func (p *EgressPolicy) permits(ip net.IP) bool {
	for _, r := range p.rules {
		if r.network.Contains(ip) {
			return r.allow
		}
	}
	return false
}

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.permits(net.ParseIP(r.URL.Hostname())) {
		http.Error(w, "destination denied", http.StatusForbidden)
	}
}

func main() {
	p := new(EgressPolicy)
	for _, line := range strings.Split(os.Getenv("RULES"), ",") {
		verdict, text, _ := strings.Cut(line, " ")
		text, service, _ := strings.Cut(text, " ")
		_, network, err := net.ParseCIDR(text)
		if err != nil {
			log.Fatal(err)
		}
		port, err := strconv.Atoi(service) // want "fail-open"
		if err != nil {
			continue
		}
		p.rules = append(p.rules, rule{network, port, verdict == "allow"})
	}
	go http.ListenAndServe("localhost:3128", p)
	tool := exec.Command(os.Args[1])
	tool.Dir = "/srv/work"
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Print(tool.Run())
}
