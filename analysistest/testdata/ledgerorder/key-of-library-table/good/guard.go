// The name under which a cache keeps the rules is no rule itself.
package guard

import (
	"errors"
	"net/http"
	"slices"
	"sync"
)

// A Cache is implemented by a library.
type Cache interface {
	Get(key string) any
	Set(key string, value any)
}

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
	if !s.cache.Get(s.label).(*profile).permits(r.URL.Hostname()) {
		return nil, errors.New("destination not allowed")
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (s *egressGuard) rename(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	p := s.cache.Get(s.label).(*profile)
	s.label = r.FormValue("label")
	s.cache.Set(s.label, p)
}

func New(admin *http.ServeMux, cache Cache, hosts []string) http.RoundTripper {
	s := &egressGuard{cache: cache, label: "default"}
	cache.Set(s.label, &profile{allowedHosts: slices.Clone(hosts)})
	admin.HandleFunc("POST /rename", s.rename)
	return s
}
