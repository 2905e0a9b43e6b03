// Command runner is given two paths. A file that it reads cannot be the tool's working directory itself.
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

func run(path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	go http.ListenAndServe("localhost:3128", &EgressPolicy{strings.Fields(string(text))})
	tool := exec.Command(os.Args[1])
	tool.Dir = path
	tool.Env = []string{"HTTP_PROXY=http://localhost:3128"}
	log.Print(tool.Run())
}

func main() { run(os.Getenv("TARGET")) }
