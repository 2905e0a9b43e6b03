// The tag hides the hosts from the decoder, but the type has a method that sets them.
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
	Hosts []string `json:"-"`
}

func (s *settings) UnmarshalJSON(data []byte) error { return json.Unmarshal(data, &s.Hosts) }

func main() {
	var s settings
	data, _ := os.ReadFile("hosts.json") // want "policy-file"
	if err := json.Unmarshal(data, &s); err != nil {
		log.Fatal(err)
	}
	go serve(s.Hosts)
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
