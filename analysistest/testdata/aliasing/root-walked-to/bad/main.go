// The rules are read in a root that is the project.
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

func open(dir string) *os.Root {
	start := "."
	if filepath.IsAbs(dir) {
		start = "/"
	}
	root, _ := os.OpenRoot(start)
	return root
}

func main() {
	data, _ := open(".").ReadFile("hosts") // want "policy-file"
	go serve(strings.Fields(string(data)))
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
