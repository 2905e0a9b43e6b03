// The variable is compared as it is.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
	"strings"
)

type egressProxy struct{ allowed []string }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.allowed, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	if state := os.Getenv("STATE"); strings.HasPrefix(state, "/tmp/") { // want "key-env"
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func main() { log.Print(http.ListenAndServe(":3128", &egressProxy{os.Args[1:]})) }
