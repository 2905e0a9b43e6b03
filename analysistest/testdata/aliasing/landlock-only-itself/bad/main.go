// Command proxy restricts itself with Landlock. That binds a tool only if it runs one.
package main

import (
	"log"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/landlock-lsm/go-landlock/landlock"
)

type EgressPolicy struct{ hosts []string }

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.hosts, r.URL.Hostname()) {
		http.Error(w, "destination denied", http.StatusForbidden)
	}
}

func main() {
	text, err := os.ReadFile("/var/lib/proxy/hosts") // want "policy-file"
	if err != nil {
		log.Fatal(err)
	}
	if err := landlock.V3.RestrictPaths(landlock.RODirs("/usr"), landlock.RWDirs("/var/lib/proxy")); err != nil {
		log.Fatal(err)
	}
	go exec.Command(os.Args[1]).Run()
	log.Fatal(http.ListenAndServe("localhost:3128", &EgressPolicy{strings.Fields(string(text))}))
}
