// The rules that the guard keeps in a map, under a name, are changed with no record.
package guard

import (
	"errors"
	"net/http"
	"slices"
	"sync"
)

type Cache map[string]*profile

type profile struct{ allowedHosts []string }

func (p *profile) permits(host string) bool { return slices.Contains(p.allowedHosts, host) }

type egressGuard struct {
	mu    sync.Mutex
	cache Cache
	label string
}

func (s *egressGuard) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.cache[s.label].permits(r.URL.Hostname()) {
		return nil, errors.New("destination not allowed")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (s *egressGuard) approve(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.cache[s.label]
	p.allowedHosts = append(p.allowedHosts, r.FormValue("host")) // want "ledger-missing"
}

func New(admin *http.ServeMux, cache Cache, hosts []string) http.RoundTripper {
	s := &egressGuard{cache: cache, label: "default"}
	cache[s.label] = &profile{allowedHosts: slices.Clone(hosts)}
	admin.HandleFunc("POST /approve", s.approve)
	return s
}
