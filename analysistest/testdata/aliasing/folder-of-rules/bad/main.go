// Two loads of files in one folder of the project are one cause.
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

const folder = "rules.d"

func main() {
	first, _ := os.ReadFile(filepath.Join(folder, os.Getenv("PROFILE"))) // want "policy-file"
	second, _ := os.ReadFile(filepath.Join(folder, os.Getenv("TEAM")))
	go serve(append(strings.Fields(string(first)), strings.Fields(string(second))...))
	log.Print(exec.Command("docker", "run", "-v", "./:/work", "agent").Run())
}
