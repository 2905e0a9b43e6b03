// Package egress is a proxy that keeps tools from the hosts in a file.
package egress

import (
	"encoding/json"
	"net/http"
	"net/http/httputil"
	"os"
	"slices"
)

// A Proxy forwards requests to any host that is not denied.
type Proxy struct {
	denied []string
}

// New returns a proxy that denies the hosts in a JSON file.
func New(file string) (*Proxy, error) {
	denied, err := readHosts(file)
	if err != nil {
		return nil, err
	}
	return &Proxy{denied: denied}, nil
}

func readHosts(file string) (hosts []string, err error) {
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(data, &hosts); err != nil {
		return nil, err
	}
	return hosts, nil
}

func (p *Proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if slices.Contains(p.denied, r.URL.Host) {
		http.Error(w, "egress denied", http.StatusForbidden)
		return
	}
	(&httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: new(http.Transport)}).ServeHTTP(w, r)
}
