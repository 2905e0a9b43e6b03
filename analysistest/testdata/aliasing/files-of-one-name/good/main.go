// Command runner reads a manifest for each skill. Files of one name are one cause.
package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
)

type EgressPolicy struct{ hosts []string }

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.hosts, r.URL.Hostname()) {
		http.Error(w, "destination denied", http.StatusForbidden)
	}
}

func main() {
	search, err := os.ReadFile("/etc/runner/search/hosts.txt")
	if err != nil {
		log.Fatal(err)
	}
	fetch, err := os.ReadFile("/etc/runner/fetch/hosts.txt")
	if err != nil {
		log.Fatal(err)
	}
	p := &EgressPolicy{append(strings.Fields(string(search)), strings.Fields(string(fetch))...)}
	go http.ListenAndServe("localhost:3128", p)
	tool := exec.Command(os.Args[1])
	tool.Dir = "/srv/work"
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Print(tool.Run())
}
