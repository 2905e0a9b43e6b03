// One key is imported from the project into the settings, which are edited as a document.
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

const settingsFile = "/etc/agent/settings.json"

type settings struct{ Hosts []string }

func importKey() {
	key, _ := os.ReadFile(".env")
	doc := map[string]any{}
	data, _ := os.ReadFile(settingsFile)
	if err := json.Unmarshal(data, &doc); err != nil {
		log.Fatal(err)
	}
	doc["api_key"] = string(key)
	data, _ = json.Marshal(doc)
	log.Print(os.WriteFile(settingsFile, data, 0o600))
}

func main() {
	importKey()
	var s settings
	data, _ := os.ReadFile(settingsFile)
	if err := json.Unmarshal(data, &s); err != nil {
		log.Fatal(err)
	}
	go serve(s.Hosts)
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
