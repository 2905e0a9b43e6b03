// The folder is the project if a marker is there.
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
	data, err := os.ReadFile(path) // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

func folder() string {
	dir := os.Getenv("HOME")
	if _, err := os.Stat(".agent"); err == nil {
		dir = "."
	}
	return dir
}

func main() {
	go serve(load(filepath.Join(filepath.Clean(folder()), "hosts")))
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
