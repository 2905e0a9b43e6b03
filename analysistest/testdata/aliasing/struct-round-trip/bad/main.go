// The settings are copied by way of JSON, with hosts from the project.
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

type settings struct{ Theme, Hosts []string }

func main() {
	data, _ := os.ReadFile("agent.json") // want "policy-file"
	first := new(settings)
	json.Unmarshal(data, first)
	data, _ = json.Marshal(first)
	doc := map[string]any{}
	json.Unmarshal(data, &doc)
	doc["Version"] = 2
	data, _ = json.Marshal(doc)
	var second settings
	json.Unmarshal(data, &second)
	go serve(second.Hosts)
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
