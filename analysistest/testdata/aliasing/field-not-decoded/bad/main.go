// The file of secrets is in the project, and its decoder can set the hosts.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"
)

type egressProxy struct{ allowed []string }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.allowed, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func serve(allowed []string) { log.Print(http.ListenAndServe(":3128", &egressProxy{allowed})) }

type settings struct {
	Token string   `json:"token"`
	Hosts []string `json:"hosts"`
	Extra extra    `json:"extra"`
}

type extra struct{ builtIn []string }

func main() {
	s := &settings{Hosts: os.Args[1:], Extra: extra{[]string{"pkg.example.com"}}}
	data, _ := os.ReadFile("secrets.json") // want "policy-file"
	if err := json.Unmarshal(data, s); err != nil {
		log.Fatal(err)
	}
	go serve(append(s.Hosts, s.Extra.builtIn...))
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
