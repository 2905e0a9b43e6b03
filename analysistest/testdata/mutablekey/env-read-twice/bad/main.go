// Command box has two switches in its environment, and reads one of them twice.
package main

import (
	"net/http"
	"os"
	"os/exec"
	"strings"
)

type EgressPolicy struct {
	hosts map[string]bool
	open  bool
}

func isOpen() bool {
	return os.Getenv("OPEN") == "1" || // want "key-env"
		strings.EqualFold(os.Getenv("OPEN"), "true") ||
		os.Getenv("DEBUG") == "1" // want "key-env"
}

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !isOpen() && !p.hosts[r.URL.Hostname()] {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	http.DefaultTransport.RoundTrip(r)
}

func main() {
	go http.ListenAndServe("localhost:3128", &EgressPolicy{hosts: map[string]bool{os.Args[1]: true}})
	exec.Command("bwrap", os.Args[2:]...).Run()
}
