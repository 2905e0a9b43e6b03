// The variable is a credential, which must be there before it is sent.
package main

import (
	"log"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
)

type egressProxy struct{ allowed []string }

func (p *egressProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !slices.Contains(p.allowed, r.URL.Hostname()) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	token := os.Getenv("UPSTREAM_TOKEN")
	if token == "" {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	r.Header.Set("Authorization", "Bearer "+token)
	new(httputil.ReverseProxy).ServeHTTP(w, r)
}

func main() { log.Print(http.ListenAndServe(":3128", &egressProxy{os.Args[1:]})) }
