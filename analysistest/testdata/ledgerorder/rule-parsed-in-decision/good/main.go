// Command fence parses each rule as it decides, and each rule has its own verdict.
package main

import (
	"encoding/json"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
)

type rule struct {
	Network string
	Allow   bool
}

type EgressPolicy struct{ rules []rule }

func (p *EgressPolicy) permits(ip net.IP) bool {
	for _, r := range p.rules {
		_, network, err := net.ParseCIDR(r.Network)
		if err != nil {
			return false
		}
		if network.Contains(ip) {
			return r.Allow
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
	if err := json.Unmarshal([]byte(os.Getenv("RULES")), &p.rules); err != nil {
		log.Fatal(err)
	}
	go http.ListenAndServe("localhost:3128", p)
	tool := exec.Command(os.Args[1])
	tool.Dir = "/srv/work"
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Print(tool.Run())
}
