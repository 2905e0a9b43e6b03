// The file is outside the project.
package main

import (
	"encoding/json"
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"slices"
	"strings"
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

const saved = "/var/lib/agent/hosts.json"

type settings struct{ Hosts []string }

func prepare() {
	data, _ := os.ReadFile("/etc/agent/agent.json")
	var sections map[string]map[string]any
	json.Unmarshal(data, &sections)
	data, _ = json.Marshal(sections["network"])
	var s settings
	json.Unmarshal(data, &s)
	os.WriteFile(saved, []byte(`{"Hosts": ["`+strings.Join(s.Hosts, `", "`)+`"]}`), 0o600)
}

func main() {
	prepare()
	var s settings
	data, _ := os.ReadFile(saved)
	json.Unmarshal(data, &s)
	go serve(s.Hosts)
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
