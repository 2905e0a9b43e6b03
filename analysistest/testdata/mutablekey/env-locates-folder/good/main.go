// The variable locates a folder, whose path is validated.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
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
	if state := filepath.Join(os.Getenv("STATE"), "spool"); strings.HasPrefix(state, "/tmp/") {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func main() { log.Print(http.ListenAndServe(":3128", &egressProxy{os.Args[1:]})) }
