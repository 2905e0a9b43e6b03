// Package outbound is the proxy through which assistants reach the network.
package outbound

import (
	"net/http"
	"net/http/httputil"
	"os"
	"path/filepath"
	"strings"
)

type Sites map[string]bool

func Load(dir string) (Sites, error) {
	text, err := os.ReadFile(filepath.Join(dir, "sites.allow")) // want "policy-file"
	if err != nil {
		return nil, err
	}
	sites := Sites{}
	for host := range strings.FieldsSeq(string(text)) {
		sites[host] = true
	}
	return sites, nil
}

func (s Sites) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !s[r.URL.Hostname()] {
		http.Error(w, "site not allowed", http.StatusForbidden)
		return
	}
	forward := httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}}
	forward.ServeHTTP(w, r)
}
