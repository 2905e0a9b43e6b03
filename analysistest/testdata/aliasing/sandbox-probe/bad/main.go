// The agent gets the project, with the rules in it.
package main

import (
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

func load(path string) []string {
	data, err := os.ReadFile(path) // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	return strings.Fields(string(data))
}

func main() {
	if err := exec.Command("bwrap", "--bind", ".", "/work", "--", "agent", "/work/README").Run(); err != nil {
		log.Fatal(err)
	}
	if err := exec.Command("bwrap", "--bind", ".", "/work", "/bin/true").Run(); err != nil {
		log.Fatal(err)
	}
	go serve(load("hosts"))
	log.Print(exec.Command("bwrap", "--unshare-net", "--bind", "/srv/work", "/work", "agent").Run())
}
