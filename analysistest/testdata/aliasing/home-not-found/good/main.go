// The relative path only stands in for a home that cannot be found.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"os/exec"
	"path/filepath"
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

func load(path string) []string {
	data, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

func settingsPath() string {
	home, err := os.UserHomeDir()
	if err != nil {
		return ".hosts"
	}
	return filepath.Join(home, ".hosts")
}

func main() {
	go serve(load(settingsPath()))
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
