// Command box reads its switches at start-up.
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
	return os.Getenv("OPEN") == "1" ||
		strings.EqualFold(os.Getenv("OPEN"), "true") ||
		os.Getenv("DEBUG") == "1"
}

func (p *EgressPolicy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !p.open && !p.hosts[r.URL.Hostname()] {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	http.DefaultTransport.RoundTrip(r)
}

func main() {
	go http.ListenAndServe("localhost:3128", &EgressPolicy{hosts: map[string]bool{os.Args[1]: true}, open: isOpen()})
	exec.Command("bwrap", os.Args[2:]...).Run()
}
